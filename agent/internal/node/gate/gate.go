// Package gate decides whether a remedy that is due may go now. It holds every limit on the pace of
// remedies: for the node, for a pod's owner, and after a failure.
package gate

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"github.com/podmedic/podmedic/reconcile"
)

const (
	disruptionsPerMinute = 5
	// OwnerPause is the least time between two evictions of one owner's pods.
	OwnerPause = 10 * time.Minute
	// A failed remedy is tried again after a pause that doubles between these two.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 2 * time.Minute
)

// API is what a Gate needs of a kube.Client.
type API interface {
	CheckRight(ctx context.Context, action reconcile.Action, namespace string) error
	LastEviction(ctx context.Context, namespace string, owner types.UID) (time.Time, error)
}

// Gate is one node's. It is safe for concurrent use.
type Gate struct {
	api     API
	limit   disruptionLimit
	retries workqueue.TypedRateLimiter[types.UID]
}

// New returns a Gate that has let nothing through yet.
func New(api API) *Gate {
	return &Gate{api: api, retries: workqueue.NewTypedItemExponentialFailureRateLimiter[types.UID](firstRetry, lastRetry)}
}

// WaitError says that a remedy has to wait for its turn. That is no failure.
type WaitError struct {
	why   string
	Until time.Time
}

func (e WaitError) Error() string { return e.why }

// Admit returns an error if the remedy may not go now. Otherwise the caller carries it out, and then calls
// done. Its turn is given back unless it may have disrupted the pod.
func (g *Gate) Admit(ctx context.Context, pod *corev1.Pod, remedy *reconcile.Remedy) (done func(disrupted bool), err error) {
	if !remedy.Disruptive() {
		return func(bool) {}, nil
	}
	owner := EvictedOwner(pod, remedy)
	if done, err = g.limit.take(owner); err != nil {
		return nil, err
	}
	err = g.api.CheckRight(ctx, remedy.Action, pod.Namespace)
	// Other nodes, and this one before a restart, tell of their evictions through Events.
	if err == nil && owner != "" {
		var last time.Time
		if last, err = g.api.LastEviction(ctx, pod.Namespace, owner); err == nil {
			err = ownerLimit(last)
		}
	}
	if err != nil {
		done(false)
		return nil, err
	}
	return done, nil
}

// EvictedOwner returns the controller that loses a pod to the remedy, if that is an eviction.
func EvictedOwner(pod *corev1.Pod, remedy *reconcile.Remedy) types.UID {
	if controller := metav1.GetControllerOfNoCopy(pod); remedy.Action == reconcile.ActionEvict && controller != nil {
		return controller.UID
	}
	return ""
}

// RetryAt says when to try a pod's remedy again, which has failed or was not admitted.
func (g *Gate) RetryAt(pod types.UID, cause error) time.Time {
	if waiting, ok := errors.AsType[WaitError](cause); ok {
		return waiting.Until
	}
	return time.Now().Add(wait.Jitter(g.retries.When(pod), 0.1))
}

// Forget drops a pod's failures, once a remedy has worked or the pod is gone.
func (g *Gate) Forget(pod types.UID) { g.retries.Forget(pod) }
