package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// The kubelet finishes whatever it is doing for a pod before it begins to terminate it: a kill for a
// probe, a pull, the making of a sandbox. Only then do the hooks and the grace period begin
// (podWorkerLoop in pkg/kubelet/pod_workers.go).

// statusShowsDeletion reports whether the kubelet has written a status since it took the deletion up.
// A deletion raises the generation. Kubelets before 1.34 do not report it.
func (p *podModel) statusShowsDeletion() bool {
	return p.terminal() || (p.Pod.Status.ObservedGeneration > 0 && p.Pod.Status.ObservedGeneration >= p.Pod.Generation)
}

// terminationBegun reports whether something shows that the kubelet has begun to terminate a deleted pod.
func (p *podModel) terminationBegun(events []KubeletEvent) bool {
	return p.statusShowsDeletion() || slices.ContainsFunc(events, func(e KubeletEvent) bool {
		return (e.Reason == "FailedKillPod" || (e.Reason == "Killing" && e.stopsAll())) && !e.LastSeen.Before(p.deletionRequested().Truncate(time.Second))
	}) || slices.ContainsFunc(p.containers, func(c container) bool {
		kill, found := killOf(events, c)
		return found && kill.stopsAll() && c.runs()
	})
}

// lastStopBegan is when the kubelet last began to stop the pod's containers, at the latest.
func lastStopBegan(events []KubeletEvent) time.Time {
	stop, _ := lastEvent(events, func(e KubeletEvent) bool { return e.Reason == "Killing" && e.stopsAll() })
	return stop.LastSeen.Add(time.Second)
}

// progressBeforeTermination changes whenever the kubelet may only now have begun the termination, and
// so belongs in the key of a deadline's clock. It writes a status then, and none until the end.
// The moment is the last such change, by the timestamps.
func (p *podModel) progressBeforeTermination() (key string, moment time.Time) {
	var progress strings.Builder
	fmt.Fprint(&progress, p.Pod.Status.ObservedGeneration)
	moment = p.deletionRequested()
	for _, c := range p.containers {
		inst, state := c.newestByKubelet(), c.status.State
		fmt.Fprint(&progress, "/", c.apiID().Short(), state.Running != nil, state.Terminated != nil, inst.ID.Short(), inst.State == StateCreated)
		moment = latest(moment, inst.StartedAt)
		if c.apiShowsExit() || (p.mayBeKilledAlone(c) && !p.statusShowsDeletion()) {
			fmt.Fprint(&progress, inst.State)
			moment = latest(moment, inst.FinishedAt)
		}
	}
	return progress.String(), moment
}

func (p *podModel) mayBeKilledAlone(c container) bool { return c.hasKillingProbe() || p.specChanged(c) }

// terminationTime is the longest that the kubelet may spend on killing the pod or one of its containers.
func (p *podModel) terminationTime() time.Duration {
	longest := p.grace()
	for _, c := range p.containers {
		for _, probe := range []*corev1.Probe{c.LivenessProbe, c.StartupProbe} {
			if probe != nil && probe.TerminationGracePeriodSeconds != nil {
				longest = max(longest, *probe.TerminationGracePeriodSeconds)
			}
		}
	}
	return seconds(longest)
}
