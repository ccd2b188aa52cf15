package controller

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podmedic/podmedic/agent/internal/node/kube"
	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/metrics"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	// A failed remedy is tried again after a pause that doubles between these two.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 2 * time.Minute
	// recheckAfter is when a remedy's effect is looked for, if no event has shown it by then.
	recheckAfter = time.Second
)

// remedy carries out a remedy or, for a stop, begins it. A remedy that fails is not an error: it goes
// into the pod's history, so that the next decision reports it and says when to try again.
func (c *Controller) remedy(ctx context.Context, v *visit, remedy *reconcile.Remedy) error {
	began := time.Now()
	event := kube.Event{Normal: true, Event: reconcile.Event{
		Key: remedyKey(remedy), Reason: string(remedy.Rule), Message: "Remedy: " + remedy.Step + ". " + remedy.Evidence,
	}}
	if controller := metav1.GetControllerOf(v.in.Pod); remedy.Action == reconcile.ActionEvict && controller != nil {
		event.EvictedOwner = controller.UID
	}
	endTurn := func(bool) {}
	if remedy.Disruptive() {
		var err error
		if endTurn, err = c.limit.take(event.EvictedOwner); err != nil {
			c.ended(v, remedy, err)
			return nil
		}
	}

	var err error
	switch remedy.Action {
	case reconcile.ActionStandIn:
		err = c.placeStandIns(ctx, v, remedy)
		// A pod that keeps changing is reported like any other failure.
		if _, failedBefore := v.in.History.Failures[remedy.Rule]; errors.Is(err, cri.ErrPodChanged) && !failedBefore && c.queue.NumRequeues(v.uid) < 3 {
			return err
		}
	case reconcile.ActionStop:
		err = c.beginStop(ctx, v, remedy)
		if apierrors.IsConflict(err) {
			endTurn(false)
			return err // the pod changed under the claim, so the decision is to be made again
		}
	case reconcile.ActionEvict:
		err = c.evict(ctx, v, event)
	case reconcile.ActionDelete:
		err = c.forceDelete(ctx, v)
	}
	if err != nil || remedy.Action != reconcile.ActionStop {
		c.ended(v, remedy, err)
	}
	// An eviction whose answer was lost may have taken place.
	endTurn(err == nil || errors.Is(err, errMayHaveHappened))
	if err != nil {
		return nil
	}
	c.metrics.RemedyStarted(remedy.Rule, began.Sub(remedy.Since))
	c.logRemedy(v, remedy).Info("Remedy")
	return c.tell(ctx, v, event)
}

// ended records a remedy's result, and has the pod looked at again.
func (c *Controller) ended(v *visit, remedy *reconcile.Remedy, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := v.state
	if err == nil {
		c.metrics.RemedyEnded(remedy, metrics.ResultSuccess)
		delete(state.failures, remedy.Rule)
		state.retries = 0
		c.queue.AddAfter(v.uid, recheckAfter)
		return
	}

	failure := reconcile.Failure{Cause: kube.Cause(err)}
	if limited, ok := errors.AsType[limitError](err); ok {
		failure.RetryAt = limited.until
	} else {
		result := metrics.ResultFailure
		if errors.Is(err, kube.ErrRefused) {
			result = metrics.ResultRefused
		}
		c.metrics.RemedyEnded(remedy, result)
		c.logRemedy(v, remedy).Warn("Remedy failed", "error", err)
		failure.RetryAt = time.Now().Add(wait.Jitter(min(firstRetry<<min(state.retries, 16), lastRetry), 0.1))
		state.retries++
	}
	if state.failures == nil {
		state.failures = map[reconcile.Rule]reconcile.Failure{}
	}
	state.failures[remedy.Rule] = failure
	c.enqueue(v.uid)
}

var errMayHaveHappened = errors.New("no answer")

func (c *Controller) evict(ctx context.Context, v *visit, event kube.Event) error {
	pod := v.in.Pod
	if err := c.api.CheckRight(ctx, reconcile.ActionEvict, pod.Namespace); err != nil {
		return err
	}
	last, err := c.api.LastEviction(ctx, pod.Namespace, event.EvictedOwner)
	if err != nil {
		return err
	}
	if err := ownerLimit(last); err != nil {
		return err
	}
	err = c.api.Evict(ctx, pod)
	if _, answered := errors.AsType[*apierrors.StatusError](err); err != nil && !answered && !errors.Is(err, kube.ErrRefused) {
		return fmt.Errorf("%w: %w", errMayHaveHappened, err)
	}
	return err
}

func (c *Controller) forceDelete(ctx context.Context, v *visit) error {
	if err := c.api.CheckRight(ctx, reconcile.ActionDelete, v.in.Pod.Namespace); err != nil {
		return err
	}
	// Stopping a sandbox kills what runs in it, so the runtime is asked before as well as after.
	stopped, err := c.confirmStopped(ctx, v)
	if err != nil {
		return err
	}
	for _, sandbox := range stopped.Sandboxes() {
		if err := c.runtime.StopSandbox(ctx, sandbox.ID); err != nil {
			return err
		}
	}
	if stopped, err = c.confirmStopped(ctx, v); err != nil {
		return err
	}
	if stopped.Active != nil {
		return errors.New("the pod's sandbox is still ready")
	}
	return c.api.ForceDelete(ctx, v.in.Pod)
}

func (c *Controller) confirmStopped(ctx context.Context, v *visit) (reconcile.RuntimePod, error) {
	runtime, err := c.runtime.Pod(ctx, v.uid)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err != nil:
	case c.runtimeLostAt.After(v.in.Now):
		err = errors.New("the runtime has been away meanwhile")
	case !runtime.Stopped():
		err = errors.New("a container of the pod runs again")
	}
	return runtime, err
}

func (c *Controller) logRemedy(v *visit, remedy *reconcile.Remedy) *slog.Logger {
	return c.log.With("pod", podName(v.in.Pod), "uid", v.uid, "rule", remedy.Rule, "action", remedy.Action, "step", remedy.Step, "evidence", remedy.Evidence)
}

// remedyKey is the same for every attempt at one remedy. A pod is evicted or deleted only once, and a
// sidecar gets one stand-in.
func remedyKey(remedy *reconcile.Remedy) string {
	key := fmt.Sprint("remedy/", remedy.Rule, "/", remedy.Action)
	for _, target := range remedy.Targets {
		if remedy.Action == reconcile.ActionStop {
			key += "/" + string(target.ID)
		} else {
			key += "/" + target.Name
		}
	}
	return key
}

func dryRunKey(remedy *reconcile.Remedy) string { return "dry/" + remedyKey(remedy) }
