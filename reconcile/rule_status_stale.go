package reconcile

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

const staleAdvice = "Check that the kubelet is running and can reach the API server; restarting it refreshes the status."

func statusStale(p *podView, rule RuleInfo) []evidence {
	found := p.stalePhase()
	if _, inHook := p.inPostStart(); inHook {
		return found
	}
	for _, m := range p.members {
		if !m.hasStandIn() && !p.mayBePullingBeside(m) {
			// A container that the kubelet has killed may be waiting for its own new image.
			found = append(found, filter(p.staleContainer(m), func(e evidence) bool { return !p.excusedByPull(rule, e) })...)
		}
	}
	return found
}

func (p *podView) stalePhase() []evidence {
	if p.terminal() && !p.Runtime.Stopped() {
		return []evidence{{
			started: p.since("stale/terminal", p.lastExit()), allowance: seconds(p.grace()),
			facts:  fmt.Sprintf("The phase is %s, but %s still runs.", p.Pod.Status.Phase, instanceNames(p.running())),
			advice: stopByHand(p.running()),
		}}
	}
	if p.Pod.Status.Phase != corev1.PodRunning || p.deleting() || !p.sandboxRecreated() {
		return nil
	}
	pending := p.initialization().pending
	if len(pending) == 0 {
		return nil
	}
	return []evidence{{
		started: p.since("stale/phase/"+string(p.Runtime.Active.ID), p.Runtime.Active.CreatedAt),
		facts: "The phase is Running, but should be Pending: the status describes a previous sandbox. " +
			"No main container runs in the new one, which has yet to get through " + memberNames(pending) + ".",
		advice: "The phase will be right again once the pod has initialized; until then, see the logs of " + pending[0].Name + ".",
	}}
}

// mayBePullingBeside reports whether the kubelet may be busy starting another container. It writes
// no status until it is through, and an image can take long.
func (p *podView) mayBePullingBeside(m member) bool {
	if p.deleting() {
		return false
	}
	return slices.ContainsFunc(p.toStart(), func(other member) bool { return other.Name != m.Name && other.status.State.Running == nil }) ||
		slices.ContainsFunc(p.withRole(RoleEphemeral), func(other member) bool { return len(other.instances) == 0 })
}

func (p *podView) staleContainer(m member) []evidence {
	c := m.newest()
	key := "stale/" + m.Name + "/" + string(c.ID) + "/" + string(c.State)
	switch {
	case c.State == StateRunning && !p.terminal() && !p.deleting() && (m.status.State.Running == nil || m.apiID() != c.ID):
		if len(filter(m.instances, instance.MayRun)) > 1 {
			return nil // StrayContainer's matter
		}
		return []evidence{{
			started: p.since(key, c.StartedAt),
			facts:   fmt.Sprintf("Container %s runs (%s), but the API does not show that instance as running.", m.Name, c.ID.Short()),
			advice:  staleAdvice,
		}}
	case m.status.State.Running != nil && !m.runs():
		shown, actual := "running", "the runtime has no such container"
		if m.status.Ready {
			shown = "running and ready"
		}
		switch c.State {
		case StateExited:
			actual = fmt.Sprintf("it has exited with code %d", c.ExitCode)
		case StateCreated:
			actual = "it has not been started"
		}
		// The kubelet writes no status while it terminates a pod, which it may do without a deletion.
		return []evidence{{
			started: p.since(key, c.FinishedAt), allowance: p.terminationTime(),
			facts:  fmt.Sprintf("The API shows container %s as %s, but %s.", m.Name, shown, actual),
			advice: staleAdvice,
		}}
	}
	return nil
}
