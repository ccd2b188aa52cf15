package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmedic/podmedic/internal/text"
	"k8s.io/utils/ptr"
)

func describeStatusStale(s subject) (d description) {
	d.nextStep = "Check that the kubelet is running and can reach the API server. Restarting the kubelet refreshes the status."
	if s.cause == causeReadyNotShown {
		d.problem = "Every container is ready and no readiness gate is closed, but the pod's Ready condition is False, so it gets no traffic."
		return d
	}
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
	d.nextStep, d.command = s.pod.lookForHang(), listBlockedProcesses
	switch s.cause {
	case causeShimHangs:
		d.problem = "The shim behind container " + concerned + " does not answer the container runtime, so the container can be neither stopped nor seen to exit."
		d.nextStep = "Restart the runtime, which leaves other pods' containers running. On k3s, RKE2, k0s or MicroK8s, restart the distribution's own service. Elsewhere, run this on the node:"
		d.command = "systemctl restart containerd"
	case causeMonitorSuspended:
		monitor := s.pod.traits.Monitor
		d.problem = "The " + monitor + " process of container " + concerned + " is suspended, so the container runtime cannot see the container exit."
		d.nextStep, d.command = "Resume that process on the node:", "pkill -CONT -f '"+monitor+".* -c ("+strings.Join(shortIDs(s.instances), "|")+")'"
	case causeProcessCannotDie:
		var processes []string
		for _, process := range s.processes {
			processes = append(processes, fmt.Sprintf("%s (PID %d)", process.Name, process.PID))
		}
		d.problem = fmt.Sprintf("Container %s cannot end, because %s %s %s in uninterruptible sleep (state D).",
			concerned, agree(len(processes), "process", "processes"), list(processes), agree(len(processes), "is", "are"))
		storage := "the storage or device that it waits on"
		if len(s.volumes) > 0 {
			d.problem += " It may be waiting on " + plural("volume", s.volumes) + "."
			storage = "the storage behind " + plural("volume", s.volumes)
		}
		d.nextStep = "No signal can end the process. Bring back " + storage + ", or else drain and reboot the node. To see where it waits, run this on the node:"
		d.command = fmt.Sprintf("cat /proc/%d/task/*/stack", s.processes[0].PID)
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
	return d
}

func (p *podModel) lookForHang() string {
	otherwise := "its shim probably hangs, which a restart of the runtime cures"
	if p.traits.Monitor != "" {
		otherwise = "read the container runtime's log"
	}
	return "If a process of the container is in state D, bring back its storage or reboot the node. If none is, " + otherwise +
		". To list the processes in state D, run this on the node:"
}

const listBlockedProcesses = `ps -eLo stat,pid,comm | grep '^D'`

// withdrawStopAdvice keeps a message from advising a stop that has failed, or cannot work.
func (r *ruleRun) withdrawStopAdvice(words *description, s subject) {
	concerned := func(inst instance) bool {
		return slices.ContainsFunc(s.instances, func(other instance) bool { return other.ID == inst.ID })
	}
	// A single look, or a new agent, knows of earlier stops only from the pod.
	stalled, _ := r.reportOf(RuntimeStalled)
	tried := func(inst instance) bool {
		hasOwnStop := func(other instance) bool { return other.Name == inst.Name && r.history.Stops[other.ID] != Stop{} }
		if !slices.ContainsFunc(r.running(), hasOwnStop) {
			return r.tellsOfFailedStop(stalled, inst)
		}
		// A first stop that is still within its time has not failed.
		stop := r.history.Stops[inst.ID]
		return stop.Ended > 0 || (stop.InFlight && r.history.Failures[r.rule.Rule].Hangs)
	}
	if hang, found := r.findHang(ptr.Deref(r.lookups.Host, Host{})); found && slices.ContainsFunc(hang.instances, concerned) {
		cure := describeRuntimeStalled(subject{diagnosis: hang, pod: r.podModel})
		words.problem, words.nextStep, words.command = text.Sentences(words.problem, cure.problem), cure.nextStep, cure.command
	} else if slices.ContainsFunc(s.instances, tried) {
		words.nextStep, words.command = r.lookForHang(), listBlockedProcesses
	}
}
