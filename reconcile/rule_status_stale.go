package reconcile

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

const (
	causeRunningInEndedPod      Cause = "RunningInEndedPod"
	causePhaseOfPreviousSandbox Cause = "PhaseOfPreviousSandbox"
	causeStartNotShown          Cause = "StartNotShown"
	causeExitNotShown           Cause = "ExitNotShown"
)

var statusStaleCauses = []Cause{causeRunningInEndedPod, causePhaseOfPreviousSandbox, causeStartNotShown, causeExitNotShown}

func statusStale(r *ruleRun) []evidence {
	found := stalePhase(r)
	if _, inHook := r.inPostStart(); inHook {
		return found
	}
	for _, c := range r.containers {
		if !c.hasStandIn() && !r.mayBePullingBeside(c) {
			// A container that the kubelet has killed may be waiting for its own new image.
			found = append(found, filter(staleContainer(r, c), func(e evidence) bool { return !r.lookForPull(e) })...)
		}
	}
	return found
}

func stalePhase(r *ruleRun) []evidence {
	if r.terminal() && !r.Runtime.Stopped() {
		return []evidence{{
			diagnosis: diagnosis{cause: causeRunningInEndedPod, containers: r.containersOfInstances(r.running()), instances: r.running()},
			started:   r.clocks.track("terminal", r.lastExit()), allowance: seconds(r.grace()),
		}}
	}
	if r.Pod.Status.Phase != corev1.PodRunning || r.deleting() || !r.sandboxRecreated() {
		return nil
	}
	pending := r.initialization().pending
	if len(pending) == 0 {
		return nil
	}
	return []evidence{{
		diagnosis: diagnosis{cause: causePhaseOfPreviousSandbox, containers: pending},
		started:   r.clocks.track("phase/"+string(r.Runtime.Active.ID), r.Runtime.Active.CreatedAt),
	}}
}

// mayBePullingBeside reports whether the kubelet may be busy starting another container. It writes
// no status until it is through, and an image can take long.
func (p *podModel) mayBePullingBeside(c container) bool {
	if p.deleting() {
		return false
	}
	return slices.ContainsFunc(p.toStart(), func(other container) bool { return other.Name != c.Name && other.status.State.Running == nil }) ||
		slices.ContainsFunc(p.withRole(RoleEphemeral), func(other container) bool { return len(other.instances) == 0 })
}

func staleContainer(r *ruleRun, c container) []evidence {
	inst := c.newest()
	key := c.Name + "/" + string(inst.ID) + "/" + string(inst.State)
	switch {
	case inst.State == StateRunning && !r.terminal() && !r.deleting() && (c.status.State.Running == nil || c.apiID() != inst.ID):
		if len(filter(c.instances, instance.MayRun)) > 1 {
			return nil // a second copy, not a stale status
		}
		return []evidence{{diagnosis: diagnosis{cause: causeStartNotShown, containers: []container{c}}, started: r.clocks.track(key, inst.StartedAt)}}
	case c.status.State.Running != nil && !c.runs():
		// The kubelet writes no status while it terminates a pod, which it may do without a deletion
		// (SyncTerminatingPod in pkg/kubelet/kubelet.go).
		return []evidence{{
			diagnosis: diagnosis{cause: causeExitNotShown, containers: []container{c}},
			started:   r.clocks.track(key, inst.FinishedAt), allowance: r.terminationTime(),
		}}
	}
	return nil
}
