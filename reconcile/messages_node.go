package reconcile

import (
	"github.com/podmedic/podmedic/internal/text"
)

func nodeFaultMessage(fault NodeFault, kubeletDown bool) string {
	var problem, nextStep string
	switch fault.Cause {
	case causeRuntimeUnreachable:
		problem, nextStep = "The container runtime does not answer.", "Read its log on the node, and restart it."
	case causeKubeletStalled:
		problem, nextStep = "The kubelet does not carry on with pods.", "Read its log on the node, and restart it."
		if kubeletDown {
			problem = "The kubelet has stopped renewing the node's Lease."
		}
	case causeNetworkNotReady:
		problem, nextStep = "The node's pod network is not ready.", "Repair the CNI plugin and its configuration."
	case causeProcessCannotDie:
		problem, nextStep = "A process is in uninterruptible sleep (state D), and cannot be killed.", "Bring back the storage that it waits on, or else drain and reboot the node."
	case causeRuntimeHangs:
		problem, nextStep = "The container runtime cannot end a container, or does not answer about it.", "Read the runtime's log on the node."
	case causeNetworkPluginFails:
		problem, nextStep = "The CNI plugin fails or hangs for several pods.", "Repair the plugin."
	}
	if len(fault.Pods) > 0 {
		problem += " This holds up " + plural("pod", fault.Pods) + "."
		nextStep += " For the details, run: kubectl podmedic explain " + quote(fault.Pods[0])
	}
	return text.Clip(text.Sentences(problem, nextStep), maxMessage)
}
