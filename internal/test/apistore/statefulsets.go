package apistore

import (
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
)

// PutStatefulSet stores the StatefulSet, in the place of any namesake.
func (s *Store) PutStatefulSet(set *appsv1.StatefulSet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statefulSets[types.NamespacedName{Namespace: set.Namespace, Name: set.Name}] = set.DeepCopy()
}

// GetStatefulSet answers a client's get.
func (s *Store) GetStatefulSet(key types.NamespacedName) (*appsv1.StatefulSet, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if set := s.statefulSets[key]; set != nil {
		return set.DeepCopy(), nil
	}
	return nil, apierrors.NewNotFound(appsv1.Resource("statefulsets"), key.Name)
}
