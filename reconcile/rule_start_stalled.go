package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	causeContainerNotStarted   Cause = "ContainerNotStarted"
	causeContainerNotRestarted Cause = "ContainerNotRestarted"
	causeStartupProbeOverdue   Cause = "StartupProbeOverdue"
)

var startStalledCauses = []Cause{causeContainerNotStarted, causeContainerNotRestarted, causeStartupProbeOverdue}

const (
	// The kubelet's restart back-off doubles from the first value to the second (pkg/kubelet/kubelet.go).
	firstBackOff = 10 * time.Second
	maxBackOff   = 5 * time.Minute
	// excuseLifetime is how long a warning explains a delay. The kubelet lets a repeated one through
	// only every five minutes.
	excuseLifetime = 15 * time.Minute
	// slowFactor stretches the rule's after for a pod that may be merely slow.
	slowFactor = 5
)

func startStalled(r *ruleRun) []evidence {
	if _, inHook := r.inPostStart(); inHook || r.deleting() || r.terminal() || r.draining() || r.workFinished() || r.restartingAll() {
		return nil
	}
	// A volume can take long to attach or to change owner, with no word from the kubelet.
	if slices.ContainsFunc(r.containers, container.waitsForStatedReason) || (r.Runtime.Active == nil && len(r.volumes(false))+len(r.deviceClaims()) > 0) {
		return nil
	}
	e, ok := overdueStart(r)
	if !ok {
		return nil
	}
	var events []KubeletEvent
	var read bool
	if r.awaitLookup(e.from().Add(r.rule.After)) {
		if events, read = r.lookups.requestEvents(e.from()); !read || r.excused(events) {
			return nil
		}
	}
	if r.pullRuledOut(events) {
		r.planEviction(&e)
		return []evidence{e}
	}
	e.withhold(obstacle{kind: kubeletMayBePulling})
	if read && r.checkEventRation(corev1.EventTypeNormal, latest(r.Runtime.Active.CreatedAt, r.lastExit())) {
		e.minAfter = slowFactor * r.rule.After
	}
	return []evidence{e}
}

func overdueStart(r *ruleRun) (evidence, bool) {
	began, sandbox := latest(r.Pod.CreationTimestamp.Time, r.condition(corev1.PodScheduled).LastTransitionTime.Time), SandboxID("")
	if r.Runtime.Active != nil {
		began, sandbox = r.Runtime.Active.CreatedAt, r.Runtime.Active.ID
	}
	began = latest(began, r.lastExit())
	clock := func(c container, began time.Time) time.Time {
		return r.clocks.track(fmt.Sprintf("start/%s/%s/%s/%s", sandbox, c.Name, c.newest().ID, c.newest().State), began)
	}
	if due := r.toStart(); len(due) > 0 {
		c, inst := due[0], due[0].newest()
		e := evidence{diagnosis: diagnosis{cause: causeContainerNotStarted, containers: due[:1]}, started: clock(c, began)}
		if inst.State == StateExited {
			e.cause, e.allowance = causeContainerNotRestarted, restartBackOff(inst.Attempt)
		}
		// The kubelet starts nothing while it waits for a container to die.
		if !r.Runtime.Stopped() && (r.Runtime.Active == nil || inst.State == StateExited) {
			e.allowance += r.terminationTime()
		}
		return e, true
	}
	pending := r.initialization().pending
	if len(pending) == 0 || pending[0].role != RoleNativeSidecar || pending[0].StartupProbe == nil {
		return evidence{}, false
	}
	c, probe := pending[0], pending[0].StartupProbe
	budget := int64(probe.InitialDelaySeconds) + int64(probe.FailureThreshold)*int64(max(probe.PeriodSeconds, probe.TimeoutSeconds))
	return evidence{
		diagnosis: diagnosis{cause: causeStartupProbeOverdue, containers: pending[:1], seconds: budget},
		started:   clock(c, c.newest().StartedAt), allowance: seconds(budget) + r.terminationTime(),
	}, true
}

// restartBackOff is the longest that the kubelet waits before it restarts an instance of that attempt.
func restartBackOff(attempt uint32) time.Duration {
	return min(firstBackOff<<min(attempt, 5), maxBackOff)
}

func (c container) waitsForStatedReason() bool {
	return c.role != RoleEphemeral && c.failsToStart() && c.status.State.Waiting.Reason != "CrashLoopBackOff"
}

// excused reports whether the kubelet is pulling an image, or has lately said what keeps it.
func (p *podModel) excused(events []KubeletEvent) bool {
	return p.pulling(events) || slices.ContainsFunc(events, func(e KubeletEvent) bool {
		failure := strings.Contains(e.Reason, "Failed") || strings.HasPrefix(e.Reason, "Err") || e.Reason == "NetworkNotReady"
		return e.Warning && failure && p.Now.Sub(e.LastSeen) < excuseLifetime
	})
}
