package faults

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
	"github.com/podmedic/podmedic/test/internal/fakecri"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

// runPreStop runs the hook of a container whose port "admin" has that number.
func runPreStop(t *testing.T, hook corev1.LifecycleHandler, port int, graceSeconds int64) error {
	n := fakenode.New(t)
	spec := fakenode.NewPod("pod")
	spec.Spec.Containers[0].Ports = []corev1.ContainerPort{{Name: "admin", ContainerPort: int32(port)}}
	spec.Spec.Containers[0].Lifecycle = &corev1.Lifecycle{PreStop: &hook}
	pod := n.Run(spec)
	client, err := cri.Connect(cri.Options{Endpoint: n.Runtime.Endpoint()})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	return client.RunPreStop(t.Context(), spec, reconcile.Target{Name: work, ID: reconcile.ContainerID(pod.IDs[work]), GraceSeconds: graceSeconds})
}

func TestHTTPHook(t *testing.T) {
	t.Parallel()
	admin := intstr.FromString("admin")
	for name, tc := range map[string]struct {
		get corev1.HTTPGetAction
		// seen is each request's path and header, and refusal part of the error.
		seen, refusal string
	}{
		"numbered port": {get: corev1.HTTPGetAction{Path: "/drain?soon=1"}, seen: "/drain?soon=1 ;"},
		"named port":    {get: corev1.HTTPGetAction{Path: "drain", Port: admin, HTTPHeaders: []corev1.HTTPHeader{{Name: "Why", Value: "done"}}}, seen: "/drain done;"},
		"own address":   {get: corev1.HTTPGetAction{Path: "/drain", Host: fakecri.PodAddress}, seen: "/drain ;"},
		"redirect":      {get: corev1.HTTPGetAction{Path: "/moved"}, seen: "/moved ;"},
		"unknown port":  {get: corev1.HTTPGetAction{Port: intstr.FromString("other")}, refusal: `no port named "other"`},
		// This name leads to the test's server too, so a request would be seen.
		"another host": {get: corev1.HTTPGetAction{Host: "localhost"}, refusal: "only the pod's own address"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var seen strings.Builder
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				seen.WriteString(r.RequestURI + " " + r.Header.Get("Why") + ";")
				if r.URL.Path == "/moved" {
					http.Redirect(w, r, "/elsewhere", http.StatusFound)
				}
			}))
			port := server.Listener.Addr().(*net.TCPAddr).Port
			if tc.get.Port.Type == intstr.Int {
				tc.get.Port = intstr.FromInt(port)
			}
			err := runPreStop(t, corev1.LifecycleHandler{HTTPGet: &tc.get}, port, 3600)
			server.Close()
			if (err != nil) != (tc.refusal != "") || (err != nil && !strings.Contains(err.Error(), tc.refusal)) {
				t.Errorf("got error %v, want %q", err, tc.refusal)
			}
			expect(t, "requests", seen.String(), tc.seen)
		})
	}
}

func TestSleepHook(t *testing.T) {
	t.Parallel()
	began := time.Now()
	expect(t, "error", runPreStop(t, corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 1}}, 0, 3600), nil)
	expect(t, "it slept", time.Since(began) >= time.Second, true)

	err := runPreStop(t, corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 3600}}, 0, 1)
	expect(t, "the grace period ends it", errors.Is(err, context.DeadlineExceeded), true)
}
