package reconcile

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// workState is what SidecarsOutliveWork learns beside its evidence, for its follow-up and for the
// WorkCompleted condition.
type workState struct {
	kill workKill
	// lingering says that the sidecars run on because the pod asks for that.
	lingering bool
	// standInsWanted names the sidecars whose stand-ins must not be discarded.
	standInsWanted []string
	// toCover holds failed sidecars whose stand-ins are to be created at once, and not yet started.
	toCover []container
}

func (p *podModel) workCompleted(work workState, decision Decision) conditionValue {
	written := p.asWritten(ConditionWorkCompleted)
	rerun := slices.ContainsFunc(p.withRole(RoleMain), container.runs)
	cutShort := func(reason conditionReason) conditionValue {
		value := p.conditionValue(corev1.ConditionFalse, reason)
		value.news, value.began = true, p.workEnded()
		return value
	}
	switch {
	// The record of a kill stands, also through a reboot, until the work runs again.
	case work.kill == workKilled || (written.reason == reasonWorkKilled && !rerun):
		return cutShort(reasonWorkKilled)
	// A mere doubt is dropped once the kubelet has ended the pod by itself.
	case work.kill == workMayBeKilled || (written.reason == reasonWorkMayBeKilled && !rerun && !p.endedByItself()):
		return cutShort(reasonWorkMayBeKilled)
	// Finished work stays finished when the sandbox stops, which is before the phase says so.
	case written.status == corev1.ConditionTrue && !rerun && !p.restartingAll() && p.apiShowsWorkEnded():
		return written
	case p.endedByItself():
		return p.conditionValue(corev1.ConditionTrue, reasonMainContainersFinished)
	// In a pod that is being ended, a main container's exit is no sign that its work is done.
	case p.beingEnded() && (written.status == corev1.ConditionFalse || p.terminal()):
		return written
	case p.beingEnded() || !p.workConfirmed() || work.kill == killUnknown || work.kill == sidecarBeingKilled:
		return p.conditionValue(corev1.ConditionFalse, reasonWorkNotFinished)
	}
	overdue := slices.ContainsFunc(decision.Findings, func(f Finding) bool {
		return f.Rule == SidecarsOutliveWork && (f.Reported || !f.DueAt.After(p.Now))
	})
	value := p.conditionValue(corev1.ConditionTrue, reasonMainContainersFinished)
	value.news, value.began = overdue || work.lingering, p.workEnded()
	value.urgent = p.draining() || (decision.Remedy != nil && decision.Remedy.Rule == SidecarsOutliveWork)
	return value
}

// apiShowsWorkEnded goes by the status alone, since the runtime forgets the containers of an ended pod.
func (p *podModel) apiShowsWorkEnded() bool {
	mains := p.withRole(RoleMain)
	return len(mains) > 0 && !slices.ContainsFunc(mains, func(c container) bool {
		ended := c.status.State.Terminated
		return ended == nil || p.restartsAfter(c, ended.ExitCode)
	})
}

// endedByItself reports whether the pod has its final phase, and nothing says that it was cut short.
func (p *podModel) endedByItself() bool {
	return p.terminal() && p.apiShowsWorkEnded() && !p.deleting() && p.Pod.Status.Reason == "" && !p.conditionTrue(corev1.DisruptionTarget)
}
