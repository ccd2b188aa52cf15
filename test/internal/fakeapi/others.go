package fakeapi

import (
	"slices"

	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

func getNode(request Request) (runtime.Object, error) {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: request.Name},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "v1.34.3"}},
	}, nil
}

// getLease shows a kubelet that has only just renewed.
func getLease(Request) (runtime.Object, error) {
	return &coordinationv1.Lease{Spec: coordinationv1.LeaseSpec{RenewTime: new(metav1.NowMicro())}}, nil
}

func reviewAccess(Request) (runtime.Object, error) {
	return &authorizationv1.SelfSubjectAccessReview{Status: authorizationv1.SubjectAccessReviewStatus{Allowed: true}}, nil
}

// Events returns every stored Event, oldest first.
func (s *Server) Events() []corev1.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.events)
}

func (s *Server) createEvent(request Request) (runtime.Object, error) {
	var event corev1.Event
	if err := decode(request, &event); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.events, func(e corev1.Event) bool { return e.Namespace == event.Namespace && e.Name == event.Name }) {
		return nil, apierrors.NewAlreadyExists(corev1.Resource("events"), event.Name)
	}
	event.CreationTimestamp = metav1.Now()
	s.events = append(s.events, event)
	return event.DeepCopy(), nil
}

func (s *Server) listEvents(request Request) (runtime.Object, error) {
	byField, err := fields.ParseSelector(request.Fields)
	if err != nil {
		return nil, err
	}
	byLabel, err := labels.Parse(request.Labels)
	if err != nil {
		return nil, err
	}
	list := &corev1.EventList{}
	for _, e := range s.events {
		if e.Namespace == request.Namespace && byLabel.Matches(labels.Set(e.Labels)) && byField.Matches(fields.Set{"involvedObject.uid": string(e.InvolvedObject.UID)}) {
			list.Items = append(list.Items, *e.DeepCopy())
		}
	}
	return list, nil
}
