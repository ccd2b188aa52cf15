package reconcile

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/redact"
	"github.com/podmedic/podmedic/internal/text"
)

// Outlook says in plain sentences what a pod waits for, or how it has ended. It is for a pod that has no finding,
// and is empty only if that is Ready and not being deleted.
func Outlook(in Input) string {
	if in.Runtime.Unreadable != "" {
		in.Runtime.Unreadable = UnreadableNoAccess // The status is then all that there is to go by.
	}
	if tooLarge(in) {
		return skippedTooLarge
	}
	s := subject{pod: newPodModel(in)}
	var outlook string
	switch p := s.pod; {
	case p.Gone:
		outlook = "The API no longer has the pod, and the kubelet is ending what is left of it."
	case p.deleting():
		outlook = s.outlookOfDeletion()
	case p.terminal():
		outlook = s.outlookOfEndedPod()
	case p.conditionTrue(corev1.PodReady):
	default:
		outlook = s.outlookOfUnreadyPod()
	}
	return text.Clip(outlook, maxMessage)
}

func (s subject) outlookOfDeletion() string {
	p := s.pod
	running := namesOf(p.containersOfInstances(p.running()))
	deadline := p.deletionRequested().Add(seconds(p.grace()))
	switch {
	case len(running) > 0 && deadline.After(p.Now):
		return fmt.Sprintf("The pod is being deleted, and waits for %s to exit. The kubelet sends SIGKILL at %s, when the grace period of %d s is over.",
			plural("container", running), timeOfDay(deadline), p.grace())
	case len(running) > 0:
		return "The pod is being deleted. Its grace period was over at " + timeOfDay(deadline) + ", and it waits for the kubelet to kill " + plural("container", running) + "."
	case len(p.Pod.Finalizers) > 0:
		return "The pod is being deleted. It waits for the kubelet's clean-up, and for the removal of " + plural("finalizer", p.Pod.Finalizers) + "."
	}
	return "The pod is being deleted, and waits for the kubelet's clean-up."
}

func (s subject) outlookOfEndedPod() string {
	status := s.pod.Pod.Status
	if status.Phase == corev1.PodSucceeded && status.Reason == "" {
		return "The pod has finished, and waits for nothing."
	}
	if status.Reason == "" {
		var exits []string
		for _, c := range s.pod.containers {
			if ended := c.status.State.Terminated; ended != nil && ended.ExitCode != 0 {
				exits = append(exits, exitOf(c.Name, ended.ExitCode))
			}
		}
		return text.Sentences("The pod has failed ("+cmp.Or(list(exits), "no container says why")+"), and will not run again.", s.pod.disruptionNote())
	}
	s.said = redact.WaitingMessage(status.Reason, status.Message)
	how := "The pod was ended (" + quote(status.Reason) + ")."
	if status.Reason == "Evicted" {
		how = "The kubelet has evicted the pod."
	}
	replaced := "It is not stuck, and will not run again."
	if slices.Contains(recreators, s.pod.controllerKind()) {
		replaced = "It is not stuck: its controller replaces it, and it stays only as a record."
	}
	return text.Sentences(how, s.says("Kubernetes"), replaced, "It is safe to delete:", s.kubectl("delete pod"))
}

func (s subject) outlookOfUnreadyPod() string {
	p := s.pod
	switch {
	case p.unscheduled():
		return "The pod waits to be scheduled."
	case !p.takenUp():
		return "The pod waits for the kubelet to take it up."
	case p.workFinished() || p.draining():
		return "The pod's work is finished, and it waits for its other containers to end."
	case p.containersReady() && len(p.closedGates()) > 0:
		return "Every container is ready, and the pod waits for " + plural("readiness gate", texts(p.closedGates())) + "."
	case p.containersReady():
		return "Every container is ready, and the pod waits for the kubelet to say that it is Ready. Check that the node is Ready, and that its kubelet runs."
	}
	waitedFor := filter(p.withRole(RoleNativeSidecar, RoleMain, RoleDeclaredSidecar), func(c container) bool { return !c.status.Ready })
	if pending := p.initialization().pending; len(pending) > 0 {
		waitedFor = pending[:1]
	}
	var waits []string
	for _, c := range waitedFor {
		waits = append(waits, c.Name+" "+p.awaitedStep(c))
	}
	if len(p.instances) == 0 && !p.hasSandbox() && !slices.ContainsFunc(waitedFor, container.failsToStart) {
		return "The pod waits for its volumes and its sandbox. " + s.outlookStep()
	}
	return "The pod is not Ready: " + text.Clip(list(waits), maxQuote) + ". " + s.outlookStep()
}

func (s subject) outlookStep() string { return "To see its Events, run: " + s.kubectl("describe pod") }

// awaitedStep says, after a container's name, what keeps it from being ready.
func (p *podModel) awaitedStep(c container) string {
	switch state := c.status.State; {
	case state.Terminated != nil && !p.restartsAfter(c, state.Terminated.ExitCode):
		return fmt.Sprint("has exited with code ", state.Terminated.ExitCode)
	case state.Running == nil && c.lastEnd() != nil:
		return fmt.Sprintf("has exited with code %d and waits to be restarted", c.lastEnd().ExitCode)
	case c.failsToStart():
		return "cannot start (" + quote(state.Waiting.Reason) + ")"
	case state.Running == nil:
		return "waits to be started"
	case c.role == RoleInit:
		return "is an init container that still runs"
	case !c.up():
		return "has not passed its startup probe"
	}
	return "has not passed its readiness probe"
}
