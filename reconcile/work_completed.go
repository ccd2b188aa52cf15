package reconcile

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	reasonWorkKilled      = "WorkKilled"
	reasonWorkMayBeKilled = "WorkMayBeKilled"
)

func (p *podView) workCompleted() fact {
	mains, written := p.withRole(RoleMain), p.asWritten(ConditionWorkCompleted)
	rerun := slices.ContainsFunc(mains, member.runs)
	switch {
	// The record of a kill stands, also through a reboot, until the work runs again.
	case p.workKill == workKilled || (written.reason == reasonWorkKilled && !rerun):
		return fact{status: corev1.ConditionFalse, reason: reasonWorkKilled, message: "The kubelet killed a main container.", news: true, began: p.workEnded()}
	// A mere doubt is dropped once the kubelet has ended the pod by itself.
	case p.workKill == workMayBeKilled || (written.reason == reasonWorkMayBeKilled && !rerun && !p.endedByItself()):
		return fact{status: corev1.ConditionFalse, reason: reasonWorkMayBeKilled, message: "The main containers have exited, but the kubelet may have killed one.", news: true, began: p.workEnded()}
	// Finished work stays finished when the sandbox stops, which is before the phase says so.
	case written.status == corev1.ConditionTrue && !rerun && !p.restartingAll() && p.apiShowsWorkEnded():
		return written
	case p.endedByItself():
		return p.workIsFinished()
	// In a pod that is being ended, a main container's exit is no sign that its work is done.
	case p.beingEnded() && (written.status == corev1.ConditionFalse || p.terminal()):
		return written
	case p.beingEnded() || !p.workConfirmed() || p.workKill == eventsUnread || p.workKill == sidecarBeingKilled:
		return fact{status: corev1.ConditionFalse, reason: "WorkNotFinished", message: "A main container has not finished."}
	}
	held := slices.ContainsFunc(p.out.Findings, func(f Finding) bool {
		return f.Rule == SidecarsOutliveWork && (f.Reported || !f.DueAt.After(p.Now))
	})
	f := p.workIsFinished()
	f.news, f.began = held || p.lingering, p.workEnded()
	f.urgent = p.draining() || (p.out.Remedy != nil && p.out.Remedy.Rule == SidecarsOutliveWork)
	return f
}

func (p *podView) workIsFinished() fact {
	var exits []string
	for _, m := range p.withRole(RoleMain) {
		exits = append(exits, fmt.Sprintf("%s exited with code %d", m.Name, m.status.State.Terminated.ExitCode))
	}
	return fact{status: corev1.ConditionTrue, reason: "MainContainersFinished", message: p.compose("The work is finished: " + strings.Join(exits, ", ") + ".")}
}

// apiShowsWorkEnded goes by the status alone, since the runtime forgets the containers of an ended pod.
func (p *podView) apiShowsWorkEnded() bool {
	mains := p.withRole(RoleMain)
	return len(mains) > 0 && !slices.ContainsFunc(mains, func(m member) bool {
		ended := m.status.State.Terminated
		return ended == nil || p.restartsAfter(m, ended.ExitCode)
	})
}

// endedByItself reports whether the pod has its final phase, and nothing says that it was cut short.
func (p *podView) endedByItself() bool {
	return p.terminal() && p.apiShowsWorkEnded() && !p.deleting() && p.Pod.Status.Reason == "" && !p.conditionTrue(corev1.DisruptionTarget)
}
