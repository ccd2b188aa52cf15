package reconcile

import (
	"fmt"
	"strings"
)

func describeStatusStale(s subject) (d description) {
	d.nextStep = "Check that the kubelet is running and can reach the API server. Restarting the kubelet refreshes the status."
	first := s.containers[0]
	switch s.cause {
	case causeRunningInEndedPod:
		d.problem = fmt.Sprintf("The pod's phase is %s, but %s still %s.", s.pod.Pod.Status.Phase, s.named("container"), s.verb("runs", "run"))
		d.nextStep, d.command = s.stopByHand()
	case causePhaseOfPreviousSandbox:
		d.problem = "The pod's phase is Running, but should be Pending: the status still describes a previous sandbox. " +
			"No main container runs in the new one, which waits for " + s.named("init container") + "."
		d.nextStep = "The phase will be right again once the pod has initialized. To see how far it is, run:"
		d.command = s.kubectl("logs", "-c", first.Name)
	case causeStartNotShown:
		d.problem = fmt.Sprintf("Container %s runs (%s), but the pod's status does not show that instance as running.", first.Name, first.newest().ID.Short())
	case causeExitNotShown:
		shown, actual := "running", "the runtime has no such container"
		if first.status.Ready {
			shown = "running and ready"
		}
		switch inst := first.newest(); inst.State {
		case StateExited:
			actual = fmt.Sprintf("it has exited with code %d", inst.ExitCode)
		case StateCreated:
			actual = "it has not been started"
		}
		d.problem = fmt.Sprintf("The pod's status shows container %s as %s, but %s.", first.Name, shown, actual)
	}
	return d
}

func describeStrayContainer(s subject) (d description) {
	d.nextStep, d.command = s.stopByHand()
	switch s.cause {
	case causePodGone:
		d.problem = fmt.Sprintf("The API no longer has pod %s/%s, but its %s still %s.",
			quote(s.pod.Pod.Namespace), quote(s.pod.Pod.Name), s.named("container"), s.verb("runs", "run"))
	case causeRunningInPreviousSandbox:
		d.problem = fmt.Sprintf("%s still %s in a previous sandbox of the pod.", s.named("Container"), s.verb("runs", "run"))
	case causeDuplicateContainer:
		c := s.containers[0]
		copies := c.runningCopies()
		d.problem = fmt.Sprintf("Container %s runs %d times (%s).", c.Name, len(copies), list(shortIDs(copies)))
		if len(s.instances) > 0 {
			d.problem += " The pod's status names " + c.apiID().Short() + "."
			d.nextStep = "To stop the rest by hand, run this on the node:"
		}
	}
	return d
}

func describeRuntimeStalled(s subject) (d description) {
	concerned := fmt.Sprintf("%s (%s)", list(namesOf(s.containers)), strings.Join(shortIDs(s.instances), " "))
	switch s.cause {
	case causeRuntimeCallsTimeOut:
		d.problem = "Calls to the container runtime about this pod time out, although it answers others."
	case causeStopHasNoEffect:
		d.problem = "Container " + concerned + " still runs, although podmedic has asked the runtime to stop it and the time for that is over."
		if s.stopsExhausted {
			d.problem = fmt.Sprintf("Container %s still runs after %d stops.", concerned, maxStops)
		}
	case causeExitNotConfirmed:
		d.problem = "The container runtime announced the exit of container " + concerned + ", but still reports it as running."
	}
	d.nextStep = "On the node, read the runtime's log, and look for a hung shim or a process in state D. If a restart of the runtime does not help, drain and reboot the node."
	return d
}
