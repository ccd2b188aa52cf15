// Package lookup fetches what decisions ask for from the API server, no more often than they need it.
package lookup

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/agent/internal/kube"
	"github.com/podmedic/podmedic/agent/internal/trim"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	// MaxRounds of deciding and filling are more than it takes to fetch every lookup twice over.
	MaxRounds = 8
	// retryAfter is the longest that a failed lookup is remembered.
	retryAfter = 10 * time.Second
	// ownerLifetime is longer than any decision lets an owner age.
	ownerLifetime = 2 * time.Minute
)

// ErrThrottled says that the node's rate of lookups is spent for the moment.
var ErrThrottled = errors.New("too many lookups at once")

// Source holds the lookups that a node's pods share.
type Source struct {
	api *kube.Client
	// limit covers Events and owners, whose number grows with the pods.
	limit   *rate.Limiter
	lease   cached[*reconcile.Lease]
	history leaseHistory
	version cached[string]

	mu     sync.Mutex
	owners map[types.UID]*sharedOwner
}

type sharedOwner struct {
	cached[*reconcile.Owner]
	used time.Time
}

// NewSource returns a Source that reads Events and owners at no more than the given rate, after a burst.
func NewSource(api *kube.Client, perSecond rate.Limit) *Source {
	return &Source{api: api, limit: rate.NewLimiter(perSecond, 20), owners: map[types.UID]*sharedOwner{}}
}

// Pod holds one pod's lookups. It is not safe for concurrent use.
type Pod struct {
	reconcile.Lookups
	// RefreshAt is when the first of the needed lookups grows too old.
	RefreshAt time.Time
	events    cached[*reconcile.KubeletEvents]
}

// Fill brings the needed lookups up to date, and reports whether that changed any. A lookup made before
// notBefore is made again, whatever age would do.
func (s *Source) Fill(ctx context.Context, pod *corev1.Pod, held *Pod, needs reconcile.Needs, notBefore time.Time) (changed bool, err error) {
	before := held.Lookups
	held.RefreshAt, held.Error = time.Time{}, ""
	round := round{held, notBefore}
	err = errors.Join(
		fill(round, &held.Lease, needs.Lease, &s.lease, nil, func() (*reconcile.Lease, error) {
			lease, err := s.api.Lease(ctx)
			if err != nil {
				return nil, err
			}
			return s.history.observe(lease, time.Now()), nil
		}),
		fill(round, &held.KubeletVersion, needs.KubeletVersion, &s.version, nil, func() (string, error) { return s.api.KubeletVersion(ctx) }),
		fill(round, &held.Events, needs.Events, &held.events, s.limit, func() (*reconcile.KubeletEvents, error) {
			events, err := s.api.EventsAbout(ctx, pod)
			return trim.Events(events), err
		}),
	)
	if controller := metav1.GetControllerOf(pod); controller != nil && needs.Owner > 0 {
		err = errors.Join(err, fill(round, &held.Owner, needs.Owner, s.owner(controller.UID), s.limit, func() (*reconcile.Owner, error) {
			return s.api.Owner(ctx, pod.Namespace, controller)
		}))
	}
	return held.Lookups != before, err
}

// Keep forgets the lookups that the last decision did not need.
func (p *Pod) Keep(needs reconcile.Needs) {
	if needs.Lease == 0 {
		p.Lease = nil
	}
	if needs.Events == 0 {
		p.Events, p.events = nil, cached[*reconcile.KubeletEvents]{}
	}
	if needs.Owner == 0 {
		p.Owner = nil
	}
}

func (s *Source) owner(uid types.UID) *cached[*reconcile.Owner] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.owners[uid] == nil {
		maps.DeleteFunc(s.owners, func(_ types.UID, o *sharedOwner) bool { return time.Since(o.used) > ownerLifetime })
		s.owners[uid] = &sharedOwner{}
	}
	s.owners[uid].used = time.Now()
	return &s.owners[uid].cached
}

// cached is the last good value of a lookup, and the time and error of the last attempt.
type cached[T comparable] struct {
	mu    sync.Mutex
	value T
	err   error
	at    time.Time
}

func (c *cached[T]) expires(maxAge time.Duration) time.Time {
	if c.err != nil {
		maxAge = min(maxAge, retryAfter)
	}
	return c.at.Add(maxAge)
}

type round struct {
	held      *Pod
	notBefore time.Time
}

func fill[T comparable](r round, into *T, maxAge time.Duration, c *cached[T], limit *rate.Limiter, fetch func() (T, error)) error {
	if maxAge == 0 {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at.Before(r.notBefore) || !c.expires(maxAge).After(time.Now()) {
		if limit != nil && !limit.Allow() {
			return ErrThrottled
		}
		value, err := fetch()
		if c.at, c.err = time.Now(), err; err == nil {
			c.value = value
		}
	}
	*into = c.value
	if c.err != nil {
		r.held.Error = kube.Cause(c.err)
	}
	if expires := c.expires(maxAge); r.held.RefreshAt.IsZero() || expires.Before(r.held.RefreshAt) {
		r.held.RefreshAt = expires
	}
	return nil
}
