package reconcile

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// sidecarState is where a declared sidecar stands, as far as the end of its pod goes.
type sidecarState int

const (
	// sidecarSettled neither holds the pod up nor spoils its outcome.
	sidecarSettled sidecarState = iota
	// sidecarStarting is the kubelet's until it has started or is seen to fail.
	sidecarStarting
	sidecarRunning
	// sidecarCannotStart has no instance, for a reason that the API states.
	sidecarCannotStart
	// sidecarFailed has exited with a code that would fail the pod, or cost it a restart.
	sidecarFailed
	// sidecarHalfPlaced has a stand-in that an interrupted agent did not see through.
	sidecarHalfPlaced
	// sidecarHandingOver has a stand-in whose only purpose is to make the kubelet begin the termination.
	sidecarHandingOver
)

func (p *podView) sidecarsIn(states ...sidecarState) []member {
	return filter(p.withRole(RoleDeclaredSidecar), func(m member) bool { return slices.Contains(states, p.sidecarState(m)) })
}

func (p *podView) sidecarState(m member) sidecarState {
	if len(m.standIns) > 0 {
		return p.standInState(m)
	}
	c := m.newest()
	switch {
	case m.handedOver():
		return sidecarSettled
	case c.State == "" && m.failsToStart():
		return sidecarCannotStart
	case c.State == "" || c.State == StateCreated || (p.mayRunAgainInNewSandbox(m) && !m.failsToStart()):
		return sidecarStarting
	case c.State == StateExited && !p.restartsAfter(m, c.ExitCode) && (c.ExitCode == 0 || m.exitCounts):
		return sidecarSettled
	case c.ExitCode != 0 && !m.exitCounts && (c.State == StateExited || c.ExitAnnounced):
		return sidecarFailed
	case c.State == StateRunning && !m.hasStarted():
		return sidecarStarting
	}
	return sidecarRunning
}

func (p *podView) standInState(m member) sidecarState {
	switch shown := m.newest(); {
	case shown.succeeded() && p.restartsAfter(m, 0):
		return sidecarRunning
	case shown.succeeded():
		return sidecarSettled
	case shown.State == StateExited && m.exitCounts && m.newestReal().MayRun():
		return sidecarHandingOver
	case m.exitCounts && m.newestReal().State == StateExited:
		return sidecarSettled // once its stand-ins are discarded
	}
	return sidecarHalfPlaced
}

// hasStarted reports whether the kubelet is through with the postStart hook and the startup probe.
func (m member) hasStarted() bool {
	return m.apiHasSeen(m.newestReal()) && (m.StartupProbe == nil || (m.status.Started != nil && *m.status.Started))
}

// failsToStart reports whether the API gives a failure as the reason why the container waits.
func (m member) failsToStart() bool {
	waiting := m.status.State.Waiting
	return waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason)
}

// handedOver reports whether the kubelet is terminating a sidecar on the word of a stand-in that has
// since been removed. The status still shows that one, with the sidecar's own restart count.
func (m member) handedOver() bool {
	c := m.newestReal()
	return m.exitCounts && len(m.standIns) == 0 && c.MayRun() && m.status.State.Terminated != nil &&
		m.apiID() != c.ID && m.status.RestartCount == int32(c.Attempt)
}

// draining reports whether a sidecar runs on behind a stand-in. It looks at instances, since a pod that
// is gone may have no spec.
func (p *podView) draining() bool {
	return slices.ContainsFunc(p.members, member.handedOver) || slices.ContainsFunc(p.instances, func(standIn instance) bool {
		return standIn.StandIn && slices.ContainsFunc(p.running(), func(c instance) bool { return !c.StandIn && c.Name == standIn.Name })
	})
}

// kubeletSeesAllExited reports whether the status shows that no regular container is left. The kubelet
// writes that status as it begins to terminate the pod.
func (p *podView) kubeletSeesAllExited() bool {
	return !slices.ContainsFunc(p.withRole(RoleMain, RoleDeclaredSidecar), func(m member) bool { return !m.apiShowsExit() && !m.handedOver() })
}

// beingEnded reports whether the pod is being deleted, evicted, preempted or failed, or is over.
func (p *podView) beingEnded() bool {
	return p.deleting() || p.terminal() || p.conditionTrue(corev1.DisruptionTarget) || p.pastActiveDeadline()
}

// pastActiveDeadline reports whether the kubelet is failing the pod, which its status does not show
// until every container is down.
func (p *podView) pastActiveDeadline() bool {
	deadline, has := p.activeDeadline()
	return has && !p.Now.Before(deadline)
}

func (p *podView) activeDeadline() (deadline time.Time, has bool) {
	limit, start := p.Pod.Spec.ActiveDeadlineSeconds, p.Pod.Status.StartTime
	if limit == nil || start == nil {
		return time.Time{}, false
	}
	return start.Add(seconds(*limit)), true
}
