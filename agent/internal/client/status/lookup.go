package status

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/lru"
)

// A lookup remembers what was read about objects of one kind.
type lookup[T any] struct {
	known *lru.Cache
	// forbidden holds the namespaces where asking again would only fill the audit log.
	forbidden sets.Set[string]
	firstErr  error
}

func newLookup[T any](size int) *lookup[T] {
	return &lookup[T]{known: lru.New(size), forbidden: sets.New[string]()}
}

// get returns the zero value for an object that cannot be read.
func (l *lookup[T]) get(namespace, name string, read func() (T, error)) (value T) {
	key := namespace + "/" + name
	if known, ok := l.known.Get(key); ok {
		return known.(T)
	}
	if l.forbidden.Has(namespace) {
		return value
	}
	fresh, err := read()
	switch {
	case err == nil:
		value = fresh
	case l.firstErr == nil:
		l.firstErr = err
	}
	if apierrors.IsForbidden(err) {
		l.forbidden.Insert(namespace)
	}
	l.known.Add(key, value)
	return value
}
