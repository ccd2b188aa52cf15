package apistore

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
)

// Events returns every stored Event, oldest first. The caller must not change them.
func (s *Store) Events() []corev1.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.events)
}

// CreateEvent stores the Event, unless its name is taken.
func (s *Store) CreateEvent(event *corev1.Event) (*corev1.Event, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.events, func(e corev1.Event) bool { return e.Namespace == event.Namespace && e.Name == event.Name }) {
		return nil, apierrors.NewAlreadyExists(corev1.Resource("events"), event.Name)
	}
	event = event.DeepCopy()
	event.CreationTimestamp = metav1.Now()
	s.events = append(s.events, *event)
	return event.DeepCopy(), nil
}

// ListEvents answers a client's list. The only field that it can select by is involvedObject.uid.
func (s *Store) ListEvents(namespace string, byField fields.Selector, byLabel labels.Selector) *corev1.EventList {
	list := &corev1.EventList{}
	for _, e := range s.Events() {
		if e.Namespace == namespace && byLabel.Matches(labels.Set(e.Labels)) && byField.Matches(fields.Set{"involvedObject.uid": string(e.InvolvedObject.UID)}) {
			list.Items = append(list.Items, *e.DeepCopy())
		}
	}
	return list
}
