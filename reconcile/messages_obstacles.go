package reconcile

import (
	"fmt"

	"github.com/podmedic/podmedic/internal/room"
)

// describeObstacle says why podmedic does not act. It also returns a next step, if the obstacle has one
// that serves better than the cause's own. The remedy is nil if the obstacle has taken it away.
func describeObstacle(s subject, o obstacle, remedy *Remedy) (d description) {
	const notActing = "podmedic is not acting, because "
	switch o.kind {
	case modeIsReport:
		d.response = notActing + "this rule's mode is Report."
	case agentsOwnPod:
		d.response = "podmedic never acts on its own pod."
	case podIgnored:
		d.response = notActing + "the pod has the annotation " + AnnotationIgnore + "."
	case annotationInvalid:
		d.response = notActing + "an annotation is wrong: " + quote(s.pod.options.problems[0]) + "."
	case outOfScope:
		d.response = notActing + "the pod is outside the scope in its configuration (key " + o.detail + ")."
	case noConfiguration:
		d.response = notActing + "this node's agent has no valid configuration."
	case paused:
		d.response = notActing + "it is paused."
	case noAccessToNode:
		// Only the node's agent knows what it will do.

	case dryRun:
		d.response = "Without dryRun, podmedic would " + remedy.Step + "."
	case kubeletDown:
		d.response = "The kubelet has stopped renewing the node's Lease. podmedic does not act until the kubelet is back."
	case leaseUnread:
		d.response = notActing + "it could not read the node's Lease: " + quote(o.detail) + "."
	case eventsUnread:
		d.response = notActing + "it could not read the pod's Events: " + quote(o.detail) + "."
	case lookupFailed:
		d.response = notActing + "it could not make all its checks: " + quote(o.detail) + "."
	case stopsExhausted:
		d.response = fmt.Sprintf("podmedic has asked the runtime %d times to stop it, with no effect.", maxStops)
	case remedyHangs:
		d.response = "podmedic has begun to " + remedy.Step + ", but that is taking far longer than it should."
		if remedy.Action == ActionStandIn || remedy.Action == ActionStop {
			d.nextStep = "podmedic is waiting for the container runtime. Read the runtime's log on the node."
		}
	case remedyFailed:
		d.response = "podmedic could not " + remedy.Step + ", and will try again: " + quote(o.detail) + "."
		if remedy.Action == ActionStandIn && s.pod.stopOnceCounted(s.containers) {
			d.nextStep = "If podmedic keeps failing to place the replacement container, annotate the pod with " + AnnotationSidecarExit + ": Count, which needs restartPolicy: Never. " +
				"podmedic then stops the sidecar itself, and its exit code counts."
		}

	case kubeletMayBePulling:
		d.response = notActing + "the kubelet may be pulling an image, and will carry on with the pod after that."
	case kubeletIsStopping:
		d.response = notActing + "the kubelet has begun to stop the pod's containers."
	case kubeletMayRunPreStop:
		d.response = "podmedic sends no signal before the grace period ends, because the kubelet may still be running the sidecar's preStop hook."
	case kubeletMayMakeSandbox:
		d.response = "podmedic does not force the deletion, because the kubelet could still start the containers in a new sandbox."
	case storageMayBeInUse:
		d.response = "podmedic does not force the deletion, because the node may still be using " + s.storageInUse() + "."
	case nextPodSticksToo:
		d.response = "podmedic does not evict the pod, because its replacement would get stuck in the same way."
	case podIsCritical:
		d.response = "podmedic never evicts a critical pod."
	case nothingRecreatesPod:
		d.response = "podmedic does not evict the pod, because no controller is known to re-create it."
	case jobMayFail:
		d.response = "podmedic does not evict the pod, because its Job may then fail instead of re-creating it."
	case podMayBeRecovering:
		d.response = "podmedic does not evict the pod, because it may be recovering: none of its containers waits or keeps restarting."
	case copyToKeepUnknown:
		d.response = "podmedic cannot tell which one to keep, because the pod's status names none that is known to run."
		d.nextStep = "To end them all, delete the pod:"
		d.command = s.kubectl("delete pod")
	case countedSidecarRestarts:
		d.response = "podmedic cannot stop " + o.container.Name + ", because the kubelet could restart it: sidecar-exit Count needs restartPolicy: Never."
		d.nextStep = "To finish the pod without that sidecar's exit code, run:"
		d.command = s.kubectl("annotate pod", "--overwrite", AnnotationSidecarExit+"=Ignore")
	case sidecarAlwaysRestarts:
		d.response = "podmedic cannot end " + o.container.Name + ", because the kubelet restarts it even after exit code 0."
		d.nextStep = "In the pod's manifest, make it a native sidecar, or give it restartPolicy: Never. Then delete this pod:"
		d.command = s.kubectl("delete pod")
	case clockSetBack:
		d.response = "podmedic cannot end " + o.container.Name + " yet, because the node's clock has been set back to before that sidecar was created. " +
			"It will finish the pod once the clock has passed " + timeOfDay(o.container.newestByKubelet().CreatedAt) + "."
		d.nextStep = "Check the node's time service."
	case noRoomForStandIn:
		d.response = describeLackOfRoom(s)
	case noRoomButCanStop:
		d.response = describeLackOfRoom(s)
		d.nextStep = "To finish this pod, let podmedic stop " + s.verb("the sidecar, whose exit code then counts:", "the sidecars, whose exit codes then count:")
		d.command = s.kubectl("annotate pod", "--overwrite", AnnotationSidecarExit+"=Count")
	}
	return d
}

func describeLackOfRoom(s subject) string {
	need := fmt.Sprintf("podmedic cannot end %s, because on this runtime that takes %d MiB of the pod's memory limit", s.named("sidecar"), room.PerStandIn>>20)
	switch free := s.pod.roomForStandIns(); {
	case free.Resizing:
		return need + ", which is not known until the pod's resize is done or undone."
	case free.Unlimited != "":
		return need + ", which " + free.Unlimited + " could fill. In the pod's template, give that container a limit of its own."
	default:
		return need + fmt.Sprintf(", and the limits of the containers that still run leave only %d MiB. In the pod's template, raise the limit.", free.Bytes>>20)
	}
}
