package fakeapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/watch"
	restwatch "k8s.io/client-go/rest/watch"
)

var podResource = corev1.Resource("pods")

func keyOf(pod *corev1.Pod) types.NamespacedName {
	return types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}
}

// Put stores the pod, in the place of any namesake.
func (s *Server) Put(pod *corev1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if namesake := s.pods[keyOf(pod)]; namesake != nil {
		s.commit(watch.Deleted, namesake)
	}
	s.commit(watch.Added, pod)
}

// Pod returns the pod of that name, or nil.
func (s *Server) Pod(key types.NamespacedName) *corev1.Pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pods[key].DeepCopy()
}

// Update changes the pod of that name, if there is one.
func (s *Server) Update(key types.NamespacedName, change func(*corev1.Pod)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if pod := s.pods[key].DeepCopy(); pod != nil {
		change(pod)
		s.commit(watch.Modified, pod)
	}
}

// Delete marks the pod of that name as being deleted or, with grace 0, removes it.
func (s *Server) Delete(key types.NamespacedName, graceSeconds int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.delete(key, &metav1.DeleteOptions{GracePeriodSeconds: &graceSeconds}) // It can only be gone already.
}

// CutWatches ends every open watch.
func (s *Server) CutWatches() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.cut)
	s.cut = make(chan struct{})
}

func (s *Server) commit(change watch.EventType, pod *corev1.Pod) {
	pod = pod.DeepCopy()
	pod.ResourceVersion = strconv.Itoa(len(s.history) + 1)
	s.history = append(s.history, watch.Event{Type: change, Object: pod})
	if s.pods[keyOf(pod)] = pod; change == watch.Deleted {
		delete(s.pods, keyOf(pod))
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *Server) listPods(request Request) (runtime.Object, error) {
	selector, err := fields.ParseSelector(request.Fields)
	if err != nil {
		return nil, err
	}
	list := &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: strconv.Itoa(len(s.history))}}
	for _, pod := range s.pods {
		if selector.Matches(fields.Set{"spec.nodeName": pod.Spec.NodeName, "metadata.name": pod.Name}) {
			list.Items = append(list.Items, *pod.DeepCopy())
		}
	}
	return list, nil
}

// watchPods sends every pod's changes, since the cluster has only one node.
func (s *Server) watchPods(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	cut := s.cut
	s.mu.Unlock()
	if _, err := s.dispatch(r, WatchPods, func(Request) (runtime.Object, error) { return nil, nil }); err != nil {
		respond(w, nil, err)
		return
	}
	sent, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion")) // None means from the beginning.
	w.Header().Set("Content-Type", runtime.ContentTypeProtobuf+";stream=watch")
	out := restwatch.NewEncoder(streaming.NewEncoder(protobuf.StreamSerializer.NewFrameWriter(w), protobuf.StreamSerializer), encoder)
	for {
		s.mu.Lock()
		news, changed := s.history[sent:], s.changed
		s.mu.Unlock()
		for _, event := range news {
			if out.Encode(event.DeepCopy()) != nil {
				return
			}
		}
		sent += len(news)
		w.(http.Flusher).Flush()
		select {
		case <-changed:
		case <-cut:
			return
		case <-r.Context().Done():
			return
		}
	}
}

func (s *Server) getPod(request Request) (runtime.Object, error) {
	if pod := s.pods[request.key()]; pod != nil {
		return pod.DeepCopy(), nil
	}
	return nil, apierrors.NewNotFound(podResource, request.Name)
}

func (s *Server) patchStatus(request Request) (runtime.Object, error) {
	old, patched := s.pods[request.key()], &corev1.Pod{}
	if old == nil {
		return nil, apierrors.NewNotFound(podResource, request.Name)
	}
	document, err := json.Marshal(old)
	if err != nil {
		return nil, err
	}
	if document, err = strategicpatch.StrategicMergePatch(document, request.Body, patched); err != nil {
		return nil, err
	}
	switch err := json.Unmarshal(document, patched); {
	case err != nil:
		return nil, err
	case patched.ResourceVersion != old.ResourceVersion:
		return nil, apierrors.NewConflict(podResource, old.Name, errors.New("the object has been modified"))
	case patched.UID != old.UID:
		return nil, apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, old.Name, field.ErrorList{field.Invalid(field.NewPath("metadata", "uid"), patched.UID, "field is immutable")})
	}
	patched.Spec = old.Spec
	s.commit(watch.Modified, patched)
	return s.getPod(request)
}

func (s *Server) evictPod(request Request) (runtime.Object, error) {
	var eviction policyv1.Eviction
	if err := decode(request, &eviction); err != nil {
		return nil, err
	}
	return s.delete(request.key(), cmp.Or(eviction.DeleteOptions, &metav1.DeleteOptions{}))
}

func (s *Server) deletePod(request Request) (runtime.Object, error) {
	var options metav1.DeleteOptions
	if err := decode(request, &options); err != nil {
		return nil, err
	}
	return s.delete(request.key(), &options)
}

func (s *Server) delete(key types.NamespacedName, options *metav1.DeleteOptions) (runtime.Object, error) {
	pod := s.pods[key].DeepCopy()
	if pod == nil {
		return nil, apierrors.NewNotFound(podResource, key.Name)
	}
	if want := options.Preconditions; want != nil && want.UID != nil && *want.UID != pod.UID {
		return nil, apierrors.NewConflict(podResource, key.Name, errors.New("the UID in the precondition does not match"))
	}
	if grace := cmp.Or(options.GracePeriodSeconds, pod.Spec.TerminationGracePeriodSeconds); *grace == 0 {
		s.commit(watch.Deleted, pod)
	} else {
		pod.DeletionGracePeriodSeconds, pod.DeletionTimestamp = grace, new(metav1.NewTime(time.Now().Add(time.Duration(*grace)*time.Second)))
		s.commit(watch.Modified, pod)
	}
	return &metav1.Status{Status: metav1.StatusSuccess}, nil
}
