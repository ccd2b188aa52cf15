package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/agent/internal/node/kube"
	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/internal/trim"
	"github.com/podmedic/podmedic/metrics"
	"github.com/podmedic/podmedic/reconcile"
)

// visit is one worker's look at one pod.
type visit struct {
	uid   types.UID
	state *podState
	in    reconcile.Input
	// whole is the untrimmed pod, after a live read.
	whole *corev1.Pod
	// runtimeErr says why in.Runtime is unreadable.
	runtimeErr error
}

// sync decides about one pod. A decision that has an effect is never carried out as it is: it is made
// again on fresh lookups and a live read of the pod, so that a late watch can do no harm. However slow
// the reads are, that makes two rounds and no more.
func (c *Controller) sync(ctx context.Context, uid types.UID) error {
	began := time.Now()
	state, _ := c.state(uid)
	defer c.lookups.FollowLease(ctx, &state.lookups)()

	v, err := c.observe(ctx, uid, false)
	if err != nil || v == nil {
		return err
	}
	decision, err := c.decide(ctx, v, time.Time{})
	if err == nil && !cannotWait(decision) && v.state.hasEffect(decision) {
		// The clocks are kept even if the API server then turns out to be away.
		v.state.clocks = decision.Clocks
		// The lookups come first, so that the pod's state is the freshest thing of all.
		if _, err := c.decide(ctx, v, began); err != nil {
			return err
		}
		if v, err = c.observe(ctx, uid, true); err != nil || v == nil {
			return err
		}
		decision, err = c.decide(ctx, v, began)
	}
	if err != nil {
		return err
	}
	c.remember(v.state, decision)
	c.keepLogs(ctx, v)
	if cannotWait(decision) {
		return c.tendStandIns(ctx, v, decision)
	}
	c.wakeAt(v, decision.WakeAt, v.state.lookups.RefreshAt)
	return errors.Join(v.runtimeErr, c.carryOut(ctx, v, decision))
}

// decide makes a decision about what has been observed, with the lookups that it needs.
func (c *Controller) decide(ctx context.Context, v *visit, notBefore time.Time) (decision reconcile.Decision, err error) {
	err = c.lookups.Settle(ctx, v.in.Pod, &v.state.lookups, notBefore, func(lookups reconcile.Lookups) reconcile.Needs {
		v.in.Now, v.in.Lookups = time.Now(), lookups
		decision = reconcile.Decide(v.in)
		return decision.Needs
	})
	return decision, err
}

// observe reads the pod's state. It returns nil for a pod that is of no concern.
func (c *Controller) observe(ctx context.Context, uid types.UID, live bool) (*visit, error) {
	readFrom := time.Now()
	state, runtimeUp := c.state(uid)
	v := &visit{uid: uid, state: state}
	// The runtime is read first. If a deletion caused what it shows, the live pod then shows the deletion.
	runtime := reconcile.RuntimePod{Unreadable: reconcile.UnreadableRuntime}
	if runtimeUp {
		runtime, v.runtimeErr = c.runtime.Pod(ctx, uid)
	}
	v.in = c.input(state, runtime, readFrom)
	if v.in.Gone && runtime.Stopped() {
		c.forget(uid, state)
		return nil, nil
	}
	if v.in.Pod == nil {
		if runtime.Unreadable != "" {
			c.remember(state, reconcile.Decision{})
			return nil, v.runtimeErr
		}
		recalled, err := c.runtime.Recall(ctx, uid)
		if err != nil {
			return nil, err
		}
		if recalled == nil {
			c.forget(uid, state)
			return nil, nil
		}
		v.in.Pod = trim.Pod(recalled)
	}
	if !live {
		return v, nil
	}

	whole, err := c.api.Live(ctx, v.in.Pod)
	switch {
	case errors.Is(err, kube.ErrGone):
		v.in.Gone = true
	case err != nil:
		return nil, err
	case whole.Spec.NodeName != c.api.Node():
		return nil, nil // two kubelets share the runtime
	default:
		v.whole, v.in.Pod, v.in.Gone = whole, trim.Pod(whole), false
	}
	return v, nil
}

// wakeAt has the pod looked at again at the first of the moments that is set. The queue's own delay
// cannot be called off, and would hold on to every pod that is long gone.
func (c *Controller) wakeAt(v *visit, moments ...time.Time) {
	if moments = slices.DeleteFunc(moments, time.Time.IsZero); len(moments) > 0 {
		uid := v.uid
		v.state.wake = time.AfterFunc(time.Until(slices.MinFunc(moments, time.Time.Compare)), func() { c.enqueue(uid) })
	}
}

func (s *podState) hasEffect(d reconcile.Decision) bool {
	return d.Remedy != nil || len(d.Conditions) > 0 || (d.DryRun != nil && !s.isDone(dryRunKey(d.DryRun))) ||
		slices.ContainsFunc(d.Events, func(e reconcile.Event) bool { return !s.isDone(e.Key) })
}

// carryOut takes the remedy first, since a pod is waiting for it, and then tells of it.
func (c *Controller) carryOut(ctx context.Context, v *visit, decision reconcile.Decision) error {
	var errs []error
	if decision.Remedy != nil {
		err := c.remedy(ctx, v, decision.Remedy)
		if errors.Is(err, cri.ErrPodChanged) {
			return err // so the rest of the decision is out of date too
		}
		errs = append(errs, err)
	}
	if remedy := decision.DryRun; remedy != nil && !v.state.isDone(dryRunKey(remedy)) {
		v.state.markDone(dryRunKey(remedy))
		c.metrics.RemedyEnded(remedy, metrics.ResultDryRun)
		c.logRemedy(v, remedy).Info("Dry run: would remedy")
	}
	for _, event := range decision.Events {
		if !v.state.isDone(event.Key) {
			c.log.Warn("Finding", "pod", podName(v.in.Pod), "reason", event.Reason, "message", event.Message)
			errs = append(errs, c.record(ctx, v, kube.Event{Event: event}))
		}
	}
	if len(decision.Conditions) > 0 {
		errs = append(errs, c.setConditions(ctx, v, decision.Conditions))
	}
	return errors.Join(errs...)
}

// setConditions paces a pod's writes, since two agents with different policies each undo the other's.
func (c *Controller) setConditions(ctx context.Context, v *visit, conditions []corev1.PodCondition) error {
	const burst, pace = 6, 5 * time.Second
	if v.state.writes == nil {
		v.state.writes = rate.NewLimiter(rate.Every(pace), burst)
	}
	if v.state.writes.Tokens() < 1 {
		c.queue.AddAfter(v.uid, pace)
		return nil
	}
	err := c.api.SetConditions(ctx, v.in.Pod, conditions)
	if err == nil {
		v.state.writes.Allow()
	}
	return err
}

func (c *Controller) record(ctx context.Context, v *visit, event kube.Event) error {
	if v.state.isDone(event.Key) {
		return nil
	}
	event.OnNode = v.in.Gone
	err := c.api.Record(ctx, v.in.Pod, event)
	if err == nil {
		v.state.markDone(event.Key)
	}
	return err
}

func podName(pod *corev1.Pod) string { return pod.Namespace + "/" + pod.Name }
