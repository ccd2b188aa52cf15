package reconcile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/podmedic/podmedic/internal/redact"
	"github.com/podmedic/podmedic/internal/text"
)

const (
	lookForHungPlugin   = "Look for a CNI plugin that is slow or hangs in the container runtime's log on the node, such as with:"
	repairNetworkPlugin = "Repair the node's CNI plugin. The kubelet keeps trying. To find the plugin's pod, run:"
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
	d.nextStep, d.command = s.stopByHand()
	switch s.cause {
	case causePostStartHookHangs:
		d.problem += " The kubelet is still waiting for that container's postStart hook."
	case causeImagePullNotEnded:
		d.problem += " The kubelet has been pulling " + s.image() + s.sinceThen() + ", and will not end the pod until that returns."
	}
	return d
}

func describeDeletionBlocked(s subject) (d description) {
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
		d.nextStep, d.command = "Check that the kubelet is running. "+lookForHungPlugin, s.runtimeLog()
		if !s.since.IsZero() {
			obstruction = "the creation of its sandbox has not returned" + s.sinceThen() + ", and the kubelet begins the deletion only after that."
			d.nextStep = "Do not force the deletion: the kubelet would still start the containers. " + lookForHungPlugin
		}
	case causeImagePullNotEnded:
		obstruction = "the kubelet has been pulling " + s.image() + s.sinceThen() + ", and will not end the pod until that returns."
		d.nextStep, d.command = "Wait for the pull, or break off all of the node's pulls with a restart of the kubelet, which leaves containers running:", "systemctl restart kubelet"
	case causeNetworkNotReady:
		obstruction = text.Sentences("its network cannot be torn down, because the node's pod network is not ready.", s.says("The container runtime"))
		d.nextStep, d.command = repairNetworkPlugin, s.nodePods()
	case causeNetworkTeardownHangs:
		obstruction = "the teardown of its network has not finished."
		d.nextStep, d.command = lookForHungPlugin, s.runtimeLog()
		if s.pod.Runtime.Active != nil {
			obstruction = "its sandbox has not stopped. The teardown of its network comes first, and has probably not finished."
			d.nextStep = "Check that the kubelet is running. " + lookForHungPlugin
		}
	case causeNetworkTeardownFails:
		obstruction = "the teardown of its network fails."
		d.nextStep, d.command = repairNetworkPlugin, s.nodePods()
	case causeDeviceClaimNotNamed:
		obstruction = "the kubelet cannot release " + plural("device claim", s.deviceClaims) + ", because the pod's status names no ResourceClaim for it."
		d.nextStep = "Once you have seen that no ResourceClaim in the namespace is reserved for the pod, force the deletion:"
		if volumes := s.pod.volumes(fromOutside); len(volumes) > 0 {
			d.nextStep = "Once you have seen that no ResourceClaim in the namespace is reserved for the pod, and that the node has released " + plural("volume", volumes) + ", force the deletion:"
		}
		d.command = s.kubectl("delete pod", "--grace-period=0", "--force")
	case causeDeviceClaimNotReleased:
		obstruction = "the kubelet has not released " + plural("device claim", s.deviceClaims) + "."
		d.nextStep, d.command = "Repair the claim's DRA driver on the node. The kubelet keeps trying. To find the driver's pod, run:", s.nodePods()
	case causePreStopSleep:
		obstruction = fmt.Sprintf("the kubelet is waiting out the preStop sleep of %s (%d s), although that container has exited.", s.containers[0].Name, s.seconds)
		d.nextStep = "Wait for the sleep to end. Do not force the deletion."
		if s.safeToForce {
			d.nextStep, d.command = "Wait for the sleep to end, or force the deletion:", s.kubectl("delete pod", "--grace-period=0", "--force")
		}
	case causeVolumeNotReleased:
		obstruction, d.nextStep, d.command = s.volumesLeft()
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
		message := clutter.ReplaceAllString(redact.EventMessage(warning.Reason, warning.Message), "")
		d.problem += " The kubelet's last warning: " + quote(strings.TrimSuffix(warning.Reason+": "+message, ": ")) + "."
	}
	return d
}

func (s subject) volumesLeft() (obstruction, nextStep, command string) {
	uid := quote(string(s.pod.Pod.UID))
	if !s.mounted {
		return "the kubelet has not finished its clean-up, and may be waiting to release " + agree(len(s.volumes), "", "one of ") + s.storage() + ".",
			"Look for errors in the driver's log, and in the kubelet's on the node:", "journalctl -u kubelet --grep " + uid
	}
	obstruction = "the kubelet cannot unmount " + s.storage() + "."
	step := "Do not force the deletion. Bring the storage back, or end the process that keeps the mount busy."
	if s.inMemory {
		obstruction += " Only memory of the node is mounted there, and a process of the node probably keeps it busy."
		step = "End that process."
	}
	if s.safeToForce {
		return obstruction, "It is safe to force the deletion:", s.kubectl("delete pod", "--grace-period=0", "--force")
	}
	return obstruction, step + " To see the kubelet's error, run this on the node:", "journalctl -u kubelet --grep " + uid
}

// storageInUse names what keeps podmedic from forcing a deletion.
func (s subject) storageInUse() string {
	var parts []string
	if s.cause == causeVolumeNotReleased && (s.holdsData || !s.mounted) {
		parts = append(parts, s.storage())
	} else if volumes := s.pod.volumes(fromOutside); len(volumes) > 0 {
		parts = append(parts, plural("volume", volumes))
	}
	if claims := s.pod.deviceClaims(); len(claims) > 0 {
		parts = append(parts, plural("device claim", claims))
	}
	return cmp.Or(strings.Join(parts, " and "), "the pod's volumes")
}

// storage names the volumes concerned, and the PersistentVolumes behind them.
func (s subject) storage() string {
	persistent := s.objectNames(kindPersistentVolume)
	switch {
	case len(persistent) == 0 && len(s.volumes) == 0:
		return "a volume"
	case len(persistent) == 0:
		return plural("volume", s.volumes)
	case len(s.volumes) == 0:
		return plural("PersistentVolume", persistent)
	}
	return plural("volume", s.volumes) + " (" + plural("PersistentVolume", persistent) + ")"
}
