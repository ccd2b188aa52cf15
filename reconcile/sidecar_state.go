package reconcile

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// sidecarState is where a declared sidecar stands, as far as the end of its pod goes.
type sidecarState int

const (
	// sidecarSettled neither keeps the pod from ending nor spoils its outcome.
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

func (p *podModel) sidecarsIn(states ...sidecarState) []container {
	return filter(p.withRole(RoleDeclaredSidecar), func(c container) bool { return slices.Contains(states, p.sidecarState(c)) })
}

func (p *podModel) sidecarState(c container) sidecarState {
	if len(c.standIns) > 0 {
		return p.standInState(c)
	}
	inst := c.newest()
	switch {
	case c.handedOver():
		return sidecarSettled
	case inst.State == "" && c.failsToStart():
		return sidecarCannotStart
	case inst.State == "" || inst.State == StateCreated || (p.mayRunAgainInNewSandbox(c) && !c.failsToStart()):
		return sidecarStarting
	case inst.State == StateExited && !p.restartsAfter(c, inst.ExitCode) && (inst.ExitCode == 0 || c.exitCounts):
		return sidecarSettled
	case inst.ExitCode != 0 && !c.exitCounts && (inst.State == StateExited || inst.ExitAnnounced):
		return sidecarFailed
	case inst.State == StateRunning && !c.hasStarted():
		return sidecarStarting
	}
	return sidecarRunning
}

func (p *podModel) standInState(c container) sidecarState {
	switch shown := c.newest(); {
	case shown.succeeded() && p.restartsAfter(c, 0):
		return sidecarRunning
	case shown.succeeded():
		return sidecarSettled
	case shown.State == StateExited && c.exitCounts && c.newestByKubelet().MayRun():
		return sidecarHandingOver
	case c.exitCounts && c.newestByKubelet().State == StateExited:
		return sidecarSettled // once its stand-ins are discarded
	}
	return sidecarHalfPlaced
}

// hasStarted reports whether the kubelet is through with the postStart hook and the startup probe.
func (c container) hasStarted() bool {
	return c.apiHasSeen(c.newestByKubelet()) && (c.StartupProbe == nil || (c.status.Started != nil && *c.status.Started))
}

// failsToStart reports whether the API gives a failure as the reason why the container waits.
func (c container) failsToStart() bool {
	waiting := c.status.State.Waiting
	return waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason)
}

// handedOver reports whether the kubelet is terminating a sidecar on the word of a stand-in that has
// since been removed. The status still shows that one, with the sidecar's own restart count.
func (c container) handedOver() bool {
	inst := c.newestByKubelet()
	return c.exitCounts && len(c.standIns) == 0 && inst.MayRun() && c.status.State.Terminated != nil &&
		c.apiID() != inst.ID && c.status.RestartCount == int32(inst.Attempt)
}

// draining reports whether a sidecar runs on behind a stand-in. It looks at instances, since a pod that
// is gone may have no spec.
func (p *podModel) draining() bool {
	return slices.ContainsFunc(p.containers, container.handedOver) || slices.ContainsFunc(p.instances, func(standIn instance) bool {
		return standIn.StandIn && slices.ContainsFunc(p.running(), func(inst instance) bool { return !inst.StandIn && inst.Name == standIn.Name })
	})
}

// kubeletSeesAllExited reports whether the status shows that no regular container is left. The kubelet
// writes that status as it begins to terminate the pod (SyncPod in pkg/kubelet/kubelet.go).
func (p *podModel) kubeletSeesAllExited() bool {
	return !slices.ContainsFunc(p.withRole(RoleMain, RoleDeclaredSidecar), func(c container) bool { return !c.apiShowsExit() && !c.handedOver() })
}

// beingEnded reports whether the pod is being deleted, evicted, preempted or failed, or is over.
func (p *podModel) beingEnded() bool {
	return p.deleting() || p.terminal() || p.conditionTrue(corev1.DisruptionTarget) || p.pastActiveDeadline()
}

// pastActiveDeadline reports whether the kubelet is failing the pod, which its status does not show
// until every container is down (pkg/kubelet/active_deadline.go).
func (p *podModel) pastActiveDeadline() bool {
	deadline, has := p.activeDeadline()
	return has && !p.Now.Before(deadline)
}

func (p *podModel) activeDeadline() (deadline time.Time, has bool) {
	limit, start := p.Pod.Spec.ActiveDeadlineSeconds, p.Pod.Status.StartTime
	if limit == nil || start == nil {
		return time.Time{}, false
	}
	return start.Add(seconds(*limit)), true
}

// keepsPodAlive reports whether the kubelet takes a container for running, waiting or due to restart
// (getPhase in pkg/kubelet/kubelet_pods.go).
func (p *podModel) keepsPodAlive(c container) bool {
	inst := c.newest()
	return inst.State != StateExited || c.runs() || p.restartsAfter(c, inst.ExitCode)
}
