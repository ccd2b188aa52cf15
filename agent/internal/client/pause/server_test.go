package pause

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/managedfields/managedfieldstest"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/podmedic/podmedic/agent/internal/fleet"
)

var pausedAt = time.Date(2026, 3, 1, 2, 30, 0, 0, time.UTC)

// server has one Lease, under the API server's own code for server-side apply.
type server struct {
	t    *testing.T
	mu   sync.Mutex
	user string
	pods []*corev1.Pod
	// refuse answers the requests of that name, such as "apply", with a status code.
	refuse   map[string]int
	requests []string
	// lease is nil while there is none.
	lease managedfieldstest.TestFieldManager
}

func newServer(t *testing.T, pods ...*corev1.Pod) *server {
	return &server{t: t, user: "oncall@example.com", pods: pods, refuse: map[string]int{}}
}

// run returns the output, on one line, and the warnings.
func (s *server) run(command func(Switch) error) (out, warnings string, err error) {
	const lease = " /apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/podmedic-pause"
	mux := http.NewServeMux()
	mux.HandleFunc("PATCH"+lease, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Content-Type") == string(types.ApplyPatchType) {
			s.handle("apply", s.apply)(w, r)
		} else {
			s.handle("sign", s.sign)(w, r)
		}
	})
	mux.Handle("GET"+lease, s.handle("get", func(*http.Request, []byte) (int, any, error) {
		if s.lease == nil {
			return 0, nil, apierrors.NewNotFound(schema.GroupResource{}, fleet.PauseLease)
		}
		return http.StatusOK, s.current(), nil
	}))
	mux.Handle("DELETE"+lease, s.handle("delete", func(_ *http.Request, body []byte) (int, any, error) {
		if s.lease = nil; !strings.Contains(string(body), "lease-uid") {
			s.t.Errorf("the deletion is not tied to the UID: %s", body)
		}
		return http.StatusOK, metav1.Status{Status: metav1.StatusSuccess}, nil
	}))
	mux.Handle("POST /apis/authentication.k8s.io/v1/selfsubjectreviews", s.handle("whoami", func(*http.Request, []byte) (int, any, error) {
		var review authenticationv1.SelfSubjectReview
		review.Status.UserInfo.Username = s.user
		return http.StatusCreated, review, nil
	}))
	mux.Handle("GET /api/v1/", s.handle("list", func(*http.Request, []byte) (int, any, error) {
		return http.StatusOK, map[string]any{"items": s.pods}, nil
	}))
	listening := httptest.NewServer(mux)
	defer listening.Close()

	var written, warned strings.Builder
	api := kubernetes.NewForConfigOrDie(&rest.Config{Host: listening.URL, QPS: -1, ContentConfig: rest.ContentConfig{ContentType: runtime.ContentTypeJSON}})
	err = command(Switch{API: api, Out: &written, Warnings: &warned})
	return strings.Join(strings.Fields(written.String()), " "), warned.String(), err
}

func (s *server) handle(name string, answer func(*http.Request, []byte) (int, any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, name)
		if code := s.refuse[name]; code != 0 {
			w.WriteHeader(code)
			return
		}
		body, readErr := io.ReadAll(r.Body)
		code, reply, err := answer(r, body)
		if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
			w.WriteHeader(int(refusal.ErrStatus.Code))
			return
		}
		w.Header().Set("Content-Type", runtime.ContentTypeJSON)
		w.WriteHeader(cmp.Or(code, http.StatusInternalServerError))
		if err := errors.Join(readErr, err, json.NewEncoder(w).Encode(reply)); err != nil {
			s.t.Error(err)
		}
	}
}

func (s *server) create() {
	s.lease = managedfieldstest.NewTestFieldManager(managedfields.NewDeducedTypeConverter(), coordinationv1.SchemeGroupVersion.WithKind("Lease"))
}

func (s *server) apply(r *http.Request, body []byte) (int, any, error) {
	code, wanted := http.StatusOK, &unstructured.Unstructured{}
	if s.lease == nil {
		code = http.StatusCreated
		s.create()
	}
	if err := wanted.UnmarshalJSON(body); err != nil {
		return 0, nil, err
	}
	err := s.lease.Apply(wanted, r.URL.Query().Get("fieldManager"), r.URL.Query().Get("force") == "true")
	return code, s.current(), err
}

func (s *server) sign(_ *http.Request, body []byte) (int, any, error) {
	var patch coordinationv1.Lease
	if err := json.Unmarshal(body, &patch); err != nil || patch.UID != "lease-uid" {
		s.t.Errorf("the patch is not tied to the UID: %s", body)
	}
	changed := s.lease.Live().(*unstructured.Unstructured)
	err := errors.Join(unstructured.SetNestedField(changed.Object, *patch.Spec.HolderIdentity, "spec", "holderIdentity"), s.lease.Update(changed, "podmedic"))
	return http.StatusOK, s.current(), err
}

func (s *server) current() *coordinationv1.Lease {
	lease := &coordinationv1.Lease{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(s.lease.Live().(*unstructured.Unstructured).Object, lease); err != nil {
		s.t.Error(err)
	}
	lease.Name, lease.UID, lease.CreationTimestamp = fleet.PauseLease, "lease-uid", metav1.NewTime(pausedAt)
	return lease
}
