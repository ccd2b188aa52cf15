package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/agent/internal/fixsession"
	"github.com/podmedic/podmedic/agent/internal/node/kube"
	"github.com/podmedic/podmedic/agent/internal/node/lookup"
	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/internal/trim"
	"github.com/podmedic/podmedic/metrics"
	"github.com/podmedic/podmedic/reconcile"
)

var errNoCover = errors.New("no stand-in is created, because the agent may be paused")

// podSync is the state of one sync of one pod.
type podSync struct {
	uid   types.UID
	state *podState
	in    reconcile.Input
	// untrimmed is the pod as a live read gave it, if there was one.
	untrimmed *corev1.Pod
	// runtimeErr says why in.Runtime is unreadable.
	runtimeErr error
	// fix is the request, if an operator has confirmed one.
	fix *Fix
	// live says that in.Pod is not the watch's.
	live bool
	held admission
	// marked says that the pod was marked while its remedy hung.
	marked bool
}

// sync decides about one pod. A decision that has an effect is never carried out as it is: it is made
// again on fresh lookups, and checked against the API's version of the pod, so that a late watch can do no
// harm. However slow the reads are, that makes two rounds and no more.
func (c *Controller) sync(ctx context.Context, uid types.UID) error {
	began := time.Now()
	state, _ := c.state(uid)
	state.putOff = false
	defer c.lookups.FollowLease(ctx, &state.lookups)()

	s, err := c.observe(ctx, uid, false)
	if err != nil || s == nil {
		return err
	}
	decision := c.decide(ctx, s, lookup.Use{})
	var releaseErr error
	// This comes before the confirmation, which needs the API server.
	if !cannotWait(decision) {
		releaseErr = c.remedies.ReleaseNames(ctx, s.in.Pod, decision.Release)
	}
	return errors.Join(c.follow(ctx, s, decision, began), releaseErr)
}

// follow confirms a first decision if it has an effect, and carries it out.
func (c *Controller) follow(ctx context.Context, s *podSync, decision reconcile.Decision, began time.Time) (err error) {
	uid, state := s.uid, s.state
	if cannotWait(decision) || !state.hasEffect(decision) {
		state.wanted = wantedEffect{}
	} else {
		// The clocks are kept even if the API server then turns out to be away.
		state.clocks = decision.Clocks
		held, admitted := c.admit(s, decision)
		if !admitted {
			return nil
		}
		defer held.releaseAll()
		released := decision.Release
		if s, decision, err = c.confirm(ctx, s, decision, began); s == nil {
			return err
		}
		s.held = held
		if len(decision.Release) > 0 && !slices.Equal(decision.Release, released) {
			c.enqueue(uid)
		}
	}
	c.remember(s, decision)
	state.putOff = state.lookups.Waiting
	c.keepLogs(ctx, s)
	c.followFix(ctx, s, decision)
	if len(decision.Cover) > 0 && !c.mayCover(ctx) {
		return errNoCover
	}
	if cannotWait(decision) {
		if err := c.remedies.TendStandIns(ctx, s.in, decision); err != nil {
			return err
		}
		c.enqueue(uid)
		return nil
	}
	c.wakeAt(s, decision.WakeAt, s.state.lookups.RefreshAt)
	return errors.Join(s.runtimeErr, c.carryOut(ctx, s, decision))
}

// decide makes a decision about what has been observed, with the lookups that it needs.
func (c *Controller) decide(ctx context.Context, s *podSync, use lookup.Use) reconcile.Decision {
	s.in.Now, s.in.Lookups = time.Now(), s.state.lookups.Begin()
	// Settle fails only if its function does.
	decision, _ := reconcile.Settle(&s.in, func(needs reconcile.Needs) error {
		s.in.Lookups = c.lookups.Fetch(ctx, &s.in, &s.state.lookups, needs, use)
		s.in.Now = time.Now()
		return nil
	})
	decision.Conditions = c.writable(decision.Conditions)
	return decision
}

// cannotWait reports whether the decision has a step that must come before the kubelet's next look at
// the pod, and so without a second round. Such a step starts nothing, and touches only stand-ins.
func cannotWait(decision reconcile.Decision) bool {
	return len(decision.Discard)+len(decision.Cover) > 0
}

// observe reads the pod's state. It returns nil for a pod that is of no concern.
func (c *Controller) observe(ctx context.Context, uid types.UID, live bool) (*podSync, error) {
	readFrom := time.Now()
	state, runtimeUp := c.state(uid)
	s := &podSync{uid: uid, state: state, live: live}
	// The runtime is read first. If a deletion caused what it shows, the live pod then shows the deletion.
	runtime := reconcile.RuntimePod{Unreadable: reconcile.UnreadableRuntime}
	if runtimeUp {
		runtime, s.runtimeErr = c.runtime.Pod(ctx, uid)
	}
	c.gatherInput(s, runtime, readFrom)
	if s.in.Gone && runtime.Stopped() {
		s.fix.tell(fixsession.StageOver, "")
		c.forget(uid, state)
		return nil, nil
	}
	if s.in.Pod == nil {
		if runtime.Unreadable != "" {
			c.remember(s, reconcile.Decision{})
			return nil, s.runtimeErr
		}
		recalled, err := c.runtime.Recall(ctx, uid)
		if err != nil {
			return nil, err
		}
		if recalled == nil {
			c.forget(uid, state)
			return nil, nil
		}
		s.in.Pod = trim.Pod(recalled)
	}
	if !live {
		return s, nil
	}

	untrimmed, err := c.api.Live(ctx, s.in.Pod)
	switch {
	case errors.Is(err, kube.ErrGone):
		s.in.Gone = true
	case err != nil:
		return nil, err
	case untrimmed.Spec.NodeName != c.api.Node():
		return nil, nil // two kubelets share the runtime
	default:
		s.untrimmed, s.in.Pod, s.in.Gone = untrimmed, trim.Pod(untrimmed), false
	}
	return s, nil
}

// wakeAt has the pod looked at again at the first of the moments that is set, and at no other. The queue's own delay
// cannot be called off, and would hold on to every pod that is long gone.
func (c *Controller) wakeAt(s *podSync, moments ...time.Time) {
	if s.state.wake != nil {
		s.state.wake.Stop()
	}
	if moments = slices.DeleteFunc(moments, time.Time.IsZero); len(moments) > 0 {
		uid := s.uid
		s.state.wake = time.AfterFunc(time.Until(slices.MinFunc(moments, time.Time.Compare)), func() { c.enqueue(uid) })
	}
}

func (s *podState) hasEffect(d reconcile.Decision) bool {
	return d.Remedy != nil || len(d.Conditions) > 0 || (d.DryRun != nil && !s.isDone(dryRunKey(d.DryRun))) || s.hasNewEvent(d)
}

func (s *podState) hasNewEvent(d reconcile.Decision) bool {
	return slices.ContainsFunc(d.Events, func(e reconcile.Event) bool { return !s.isDone(e.Key) })
}

// carryOut takes the remedy first, since a pod is waiting for it, and then tells of it.
func (c *Controller) carryOut(ctx context.Context, s *podSync, decision reconcile.Decision) error {
	var errs []error
	if decision.Remedy != nil {
		err := c.applyRemedy(ctx, s, decision.Remedy)
		if errors.Is(err, cri.ErrPodChanged) {
			return err // so the rest of the decision is out of date too
		}
		if s.marked {
			// The conditions are out of date, but only this decision has the warnings that go with its remedy.
			c.queueFindingEvents(s, decision.Events)
			return err
		}
		errs = append(errs, err)
	}
	if planned := decision.DryRun; planned != nil && !s.state.isDone(dryRunKey(planned)) {
		s.state.markDone(dryRunKey(planned))
		c.metrics.RemedyEnded(planned, metrics.ResultDryRun)
		c.remedyLog(s, planned).Info("Dry run: would remedy", "result", metrics.ResultDryRun)
	}
	if s.live && len(decision.Events) > 0 {
		c.queueFindingEvents(s, decision.Events)
		// An agent that is killed now must not leave the mark without its Event. A failure is tried again when the look ends.
		_ = c.recordPending(ctx, s.uid, s.state)
	}
	if len(decision.Conditions) > 0 {
		written, err := c.setConditions(ctx, s, decision.Conditions)
		// Without a live read, only the write shows that the decision was about the pod as it is.
		if errs = append(errs, err); written {
			c.queueFindingEvents(s, decision.Events)
		}
		s.state.writeForbidden = apierrors.IsForbidden(err)
	}
	return errors.Join(errs...)
}

func podName(pod *corev1.Pod) string { return pod.Namespace + "/" + pod.Name }
