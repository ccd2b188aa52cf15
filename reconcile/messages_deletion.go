package reconcile

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/podmedic/podmedic/internal/redact"
)

func describeSidecarsNotSignalled(s subject) (d description) {
	switch s.cause {
	case causePostStartHookHangs:
		d.problem = "The pod is being deleted, but the kubelet cannot signal " + s.named("sidecar") + ": it is still waiting for that sidecar's postStart hook."
		d.nextStep = "For later pods, give the hook a time limit. To stop the sidecar by hand, run this on the node:"
		d.command = s.crictlStop()
	case causeLaterSidecarNotRunning:
		d.problem = fmt.Sprintf("The pod is being deleted, but kubelet %s does not signal %s: it first waits for the exit of %s, which %s not running.",
			quote(s.lookups.KubeletVersion), s.named("sidecar"), list(namesOf(s.related)), agree(len(s.related), "is", "are"))
		d.nextStep = "Kubelets 1.29.8, 1.30.4 and later do not have this fault. To stop the sidecar by hand, run this on the node:"
		d.command = s.crictlStop()
	}
	return d
}

func describeGraceExpired(s subject) (d description) {
	d.problem = fmt.Sprintf("The pod is being deleted and its grace period of %d s is over, but %s still %s.", s.seconds, s.named("container"), s.verb("runs", "run"))
	if s.cause == causePostStartHookHangs {
		d.problem += " The kubelet is still waiting for that container's postStart hook."
	}
	d.nextStep, d.command = s.stopByHand()
	return d
}

func describeDeletionBlocked(s subject) (d description) {
	const runtimeLog = "Look for a CNI plugin that is slow or hangs in the container runtime's log on the node, such as with:"
	const containerdLog = "journalctl -u containerd"
	var obstruction string
	switch s.cause {
	case causeFinalizerNotRemoved:
		obstruction = plural("finalizer", s.finalizers) + agree(len(s.finalizers), " has", " have") + " not been removed."
		d.response = "podmedic never removes a finalizer."
		patch, _ := json.Marshal(map[string]map[string][]string{"metadata": {"$deleteFromPrimitiveList/finalizers": s.finalizers[:1]}})
		d.nextStep = "See the controller behind " + quote(s.finalizers[0]) + ". If it is gone for good, this removes the finalizer and skips its clean-up:"
		d.command = s.kubectl("patch pod", "-p", "'"+string(patch)+"'")
	case causeSandboxCreationHangs:
		obstruction = "the kubelet has not begun the deletion. It may still be waiting for the runtime to create the pod's sandbox."
		d.nextStep, d.command = "Check that the kubelet is running. "+runtimeLog, containerdLog
	case causeNetworkTeardownHangs:
		obstruction = "the teardown of its network has not finished."
		d.nextStep, d.command = runtimeLog, containerdLog
	case causeNetworkTeardownFails:
		obstruction = "the teardown of its network fails."
		d.nextStep = "Repair the node's CNI plugin. The kubelet keeps trying, and then finishes the deletion."
	case causePreStopSleep:
		obstruction = fmt.Sprintf("the kubelet is waiting out the preStop sleep of %s (%d s), although that container has exited.", s.containers[0].Name, s.seconds)
		d.nextStep = "Wait for the sleep to end, or force the deletion:"
		d.command = s.kubectl("delete pod", "--grace-period=0", "--force")
	case causeVolumeNotReleased:
		obstruction = "the kubelet has not finished its clean-up, and may be waiting to release " + s.storage() + "."
		d.nextStep = "Look for errors in the driver's log, and in the kubelet's on the node:"
		d.command = "journalctl -u kubelet --grep " + quote(string(s.pod.Pod.UID))
	case causeKubeletCleanupPending:
		obstruction = "the kubelet has not finished its clean-up."
		d.nextStep = "Check that the kubelet is running, and read its log on the node:"
		d.command = s.kubeletLog()
	}
	d.problem = "The pod is being deleted and none of its containers runs, but " + obstruction
	if s.cause != causeFinalizerNotRemoved && len(s.finalizers) > 0 {
		d.problem += " The pod also has " + plural("finalizer", s.finalizers) + "."
	}
	if warning := s.lastWarning; warning.Reason != "" {
		d.problem += " The kubelet's last warning: " + quote(strings.TrimSuffix(warning.Reason+": "+redact.EventMessage(warning.Reason, warning.Message), ": ")) + "."
	}
	return d
}

func (s subject) storage() string {
	var kinds []string
	if len(s.volumes) > 0 {
		kinds = append(kinds, plural("volume", s.volumes))
	}
	if len(s.deviceClaims) > 0 {
		kinds = append(kinds, plural("device claim", s.deviceClaims))
	}
	return strings.Join(kinds, " and ")
}
