package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// The kubelet's restart back-off doubles from the first value to the second.
	firstBackOff = 10 * time.Second
	maxBackOff   = 5 * time.Minute
	// excuseLifetime is how long a warning explains a delay. The kubelet lets a repeated one through
	// only every five minutes.
	excuseLifetime = 15 * time.Minute
	// slowFactor stretches the rule's after for a pod that may be merely slow.
	slowFactor = 5
)

func startStalled(p *podView, rule RuleInfo) []evidence {
	if _, inHook := p.inPostStart(); inHook || p.deleting() || p.terminal() || p.draining() || p.workFinished() || p.restartingAll() {
		return nil
	}
	// A volume can take long to attach or to change owner, with no word from the kubelet.
	if slices.ContainsFunc(p.members, member.waitsForStatedReason) || (p.Runtime.Active == nil && len(p.storage(false)) > 0) {
		return nil
	}
	e, ok := p.overdueStart()
	if !ok {
		return nil
	}
	var events []KubeletEvent
	var read bool
	if p.worthLookup(rule.Rule, e.from().Add(rule.After)) {
		if events, read = p.kubeletEvents(e.from()); !read || p.excused(events) {
			return nil
		}
	}
	e.facts += " The kubelet gives no reason."
	e.advice = "Check that the kubelet is running and see its log for this pod, or delete the pod."
	if p.pullRuledOut(events) {
		p.planEviction(&e, rule)
		return []evidence{e}
	}
	e.obstacle = "podmedic does not evict it, because the kubelet may be pulling an image."
	if read && p.eventsRationed(corev1.EventTypeNormal, latest(p.Runtime.Active.CreatedAt, p.lastExit())) {
		e.minAfter = slowFactor * rule.After
	}
	return []evidence{e}
}

// toStart returns the containers that it is the kubelet's turn to start or restart.
func (p *podView) toStart() []member {
	candidates := p.withRole(RoleNativeSidecar, RoleMain, RoleDeclaredSidecar)
	if pending := p.initialization().pending; len(pending) > 0 {
		candidates = pending[:1]
	}
	return filter(candidates, func(m member) bool {
		c := m.newest()
		rerun := m.role == RoleInit && !c.inActive
		return !m.runs() && !m.hasStandIn() && (c.State != StateExited || rerun || p.restartsAfter(m, c.ExitCode))
	})
}

func (p *podView) overdueStart() (evidence, bool) {
	began, sandbox := latest(p.Pod.CreationTimestamp.Time, p.condition(corev1.PodScheduled).LastTransitionTime.Time), SandboxID("")
	if p.Runtime.Active != nil {
		began, sandbox = p.Runtime.Active.CreatedAt, p.Runtime.Active.ID
	}
	began = latest(began, p.lastExit())
	clock := func(m member, began time.Time) time.Time {
		return p.since(fmt.Sprintf("start/%s/%s/%s/%s", sandbox, m.Name, m.newest().ID, m.newest().State), began)
	}
	if due := p.toStart(); len(due) > 0 {
		m, c := due[0], due[0].newest()
		e := evidence{started: clock(m, began), facts: "Container " + m.Name + " should have been started, and has not been."}
		if c.State == StateExited {
			e.allowance = min(firstBackOff<<min(c.Attempt, 5), maxBackOff)
			e.facts = fmt.Sprintf("Container %s exited with code %d and should have been restarted, but its back-off is over and it has not been.", m.Name, c.ExitCode)
		}
		// The kubelet starts nothing while it waits for a container to die.
		if !p.Runtime.Stopped() && (p.Runtime.Active == nil || c.State == StateExited) {
			e.allowance += p.terminationTime()
		}
		return e, true
	}
	pending := p.initialization().pending
	if len(pending) == 0 || pending[0].role != RoleNativeSidecar || pending[0].StartupProbe == nil {
		return evidence{}, false
	}
	m, probe := pending[0], pending[0].StartupProbe
	budget := int64(probe.InitialDelaySeconds) + int64(probe.FailureThreshold)*int64(max(probe.PeriodSeconds, probe.TimeoutSeconds))
	return evidence{
		started: clock(m, m.newest().StartedAt), allowance: seconds(budget) + p.terminationTime(),
		facts: fmt.Sprintf("The budget of %d s for the startup probe of sidecar %s is spent, but it has not been restarted, nor has the next container been started.", budget, m.Name),
	}, true
}

func (m member) waitsForStatedReason() bool {
	return m.role != RoleEphemeral && m.failsToStart() && m.status.State.Waiting.Reason != "CrashLoopBackOff"
}

// excused reports whether the kubelet is pulling an image, or has lately said what keeps it.
func (p *podView) excused(events []KubeletEvent) bool {
	return p.pulling(events) || slices.ContainsFunc(events, func(e KubeletEvent) bool {
		failure := strings.Contains(e.Reason, "Failed") || strings.HasPrefix(e.Reason, "Err") || e.Reason == "NetworkNotReady"
		return e.Warning && failure && p.Now.Sub(e.LastSeen) < excuseLifetime
	})
}
