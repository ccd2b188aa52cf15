package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/podmedic/podmedic/internal/redact"
	"github.com/podmedic/podmedic/internal/text"
)

func describeStartBlocked(s subject) description {
	for _, describe := range []func(subject) description{describeImage, describeConfiguration, describeVolume, describeSandbox} {
		if d := describe(s); d.problem != "" {
			return d
		}
	}
	return describeContainerStart(s)
}

func (s subject) image() string {
	if len(s.images) == 0 {
		return "an image volume"
	}
	return "image " + list(s.images)
}

func describeImage(s subject) (d description) {
	image := s.image()
	if len(s.containers) > 0 {
		image += " for " + s.named("container")
	}
	d.nextStep, d.command = "Correct the image in the pod's template, or push it to the registry. To see the pod's Events, run:", s.kubectl("describe pod")
	switch s.cause {
	case causeImageNotFound:
		d.problem = text.Sentences("The registry does not have "+image+".", s.says("The kubelet"))
	case causeImagePullDenied:
		d.problem = text.Sentences("The registry denies the pull of "+image+". Some registries also answer so for an image that does not exist.", s.says("The kubelet"))
		d.nextStep = "Check the image's name, and the imagePullSecrets of the pod and its service account. To see the pod's Events, run:"
	case causeImageNameInvalid:
		d.problem = text.Sentences("The name of "+image+" is not valid.", s.says("The kubelet"))
		d.nextStep, d.command = "Correct the image in the pod's template.", ""
	case causeImageNotPresent:
		d.problem = "The node does not have " + image + ", and imagePullPolicy: Never forbids a pull."
		d.nextStep, d.command = "Load the image onto the node, or change the policy in the pod's template.", ""
	case causeImagePullFails:
		d.problem = text.Sentences("The pull of "+image+" fails.", s.says("The kubelet"))
		d.nextStep = "Check the image's name, and that the node can reach the registry. To see the pod's Events, run:"
	case causeImagePullFailsOnNode:
		d.problem = text.Sentences("The pull of "+image+" fails with an error of the node's own.", s.says("The kubelet"))
		d.nextStep, d.command = "Check the node's disk, its image store and its firewall. The kubelet keeps trying. To read the runtime's log, run this on the node:", s.runtimeLog()
	case causeImagePullSlow:
		d.problem = "The kubelet has been pulling " + image + s.sinceThen() + ". The pull may be merely slow."
		d.nextStep, d.command = "Check the image's size, and the registry. To read the runtime's log, run this on the node:", s.runtimeLog()
		if command := s.pod.traits.ListDownloads; command != "" {
			d.nextStep, d.command = "Check the image's size, and the registry. To see whether bytes still arrive, run this twice on the node:", command
		}
	case causeImagePullQueued:
		namespace, name, _ := strings.Cut(quote(s.ahead.Pod), "/")
		d.problem = fmt.Sprintf("The kubelet has been pulling %s%s. That may be queued behind the pull for pod %s, which began at %s: by default the kubelet pulls one image at a time.",
			image, s.sinceThen(), quote(s.ahead.Pod), timeOfDay(s.ahead.Since))
		d.nextStep = "To let pulls run side by side, set serializeImagePulls: false for the kubelet. To see the earlier pull, run:"
		d.command = "kubectl describe pod -n " + namespace + " " + name
	}
	return d
}

func describeConfiguration(s subject) (d description) {
	user := s.named("Container")
	if len(s.containers) == 0 {
		user = "The mount of " + s.storage()
	}
	switch s.cause {
	case causeSecretMissing, causeConfigMapMissing, causeServiceAccountMissing:
		missing := s.objects[0]
		d.problem = fmt.Sprintf("%s waits for %s %s, which does not exist.", user, missing.kind, missing.name)
		d.nextStep = "Create it, or correct its name in the pod's template. The kubelet keeps trying. To see which ones exist, run:"
		d.command = fmt.Sprintf("kubectl get %ss -n %s", strings.ToLower(string(missing.kind)), quote(s.pod.Pod.Namespace))
	case causeKeyMissing:
		d.problem = fmt.Sprintf("%s waits for key %s, which its Secret or ConfigMap does not have.", user, quote(s.key))
		d.nextStep, d.command = "Add the key, or correct its name in the pod's template. The kubelet keeps trying. To see the pod's volumes, run:", s.kubectl("describe pod")
		if len(s.objects) > 0 {
			d.problem = fmt.Sprintf("%s waits for key %s, which %s %s does not have.", user, quote(s.key), s.objects[0].kind, quote(s.objects[0].name))
			d.nextStep = "Add the key, or correct its name in the pod's template. The kubelet keeps trying. To see which keys there are, run:"
			d.command = s.kubectlAbout("describe", s.objects[0])
		}
	case causeContainerConfigInvalid:
		d.problem = text.Sentences("The configuration of "+s.named("container")+" cannot be used.", s.says("The kubelet"))
		d.nextStep = "Correct the container's command, environment, mounts, limits or securityContext in the pod's template."
	}
	return d
}

func describeVolume(s subject) (d description) {
	d.nextStep, d.command = "Read the log of the volume's driver. Kubernetes keeps trying. To find the driver's pod on this node, run:", s.nodePods()
	switch s.cause {
	case causeVolumeSourceInvalid:
		d.problem = text.Sentences("The source of "+s.storage()+" cannot be used.", s.says("Kubernetes"))
		d.nextStep, d.command = "Create the path or the claim that the volume names, or correct the pod's template. To see the pod's volumes, run:", s.kubectl("describe pod")
	case causeVolumeAttachedElsewhere:
		d.problem = text.Sentences("The pod waits for "+s.storage()+", which is still attached to another node.", s.says("Kubernetes"))
		d.nextStep = "Do not detach it by force while that node may write to it. To see which node has it, run:"
		d.command = "kubectl get volumeattachments"
		if holders := s.objectNames(kindPod); len(holders) > 0 {
			d.nextStep = "The volume comes free once pod " + holders[0] + " has ended. Do not force that while its node may write to the volume. To see that pod and its node, run:"
			d.command = s.kubectlAbout("get", object{kindPod, holders[0]}, "-o", "wide")
		}
	case causeVolumeNotAttached:
		d.problem = text.Sentences("Kubernetes cannot attach "+s.storage()+" to the node.", s.says("It"))
		d.nextStep, d.command = "Read the log of the driver's controller. To see the attachment's state, run:", "kubectl get volumeattachments"
	case causeVolumeDriverMissing:
		d.problem = text.Sentences("The node has no driver for "+s.storage()+".", s.says("Kubernetes"))
		d.nextStep, d.command = "Install the driver, or repair its pod on this node. To see which drivers the node has, run:", "kubectl describe csinode "+quote(s.pod.Pod.Spec.NodeName)
	case causeVolumeMountFails:
		d.problem = text.Sentences("The kubelet cannot mount "+s.storage()+".", s.says("It"))
		if len(s.pod.volumes(needsDriver)) == 0 || len(s.volumes) == 1 && onNodeAlone(new(s.pod.volumeNamed(s.volumes[0]))) {
			d.nextStep, d.command = "The kubelet keeps trying. To read its log, run this on the node:", s.kubeletLog()
		}
	case causeVolumeSlow:
		d.problem = "The pod has no sandbox yet, and probably waits for " + s.storage() + " to be attached and mounted. Kubernetes reports no error, so that may be merely slow."
		d.nextStep = "If the pod sets fsGroup, set fsGroupChangePolicy: OnRootMismatch too. Otherwise read the log of the volume's driver. To find its pod on this node, run:"
	case causeDeviceClaimNotPrepared:
		d.problem = text.Sentences("The kubelet has not prepared "+plural("device claim", s.deviceClaims)+".", s.says("Kubernetes"))
		d.nextStep = "Check that the claim exists and is allocated, and that its DRA driver runs on the node. To see the claims, run:"
		d.command = "kubectl get resourceclaims -n " + quote(s.pod.Pod.Namespace)
	}
	return d
}

func describeSandbox(s subject) (d description) {
	d.nextStep, d.command = repairNetworkPlugin, s.nodePods()
	switch s.cause {
	case causeNetworkNotReady:
		d.problem = text.Sentences("The pod cannot get a sandbox, because the node's pod network is not ready.", s.says("The container runtime"))
	case causeNetworkSetupFails:
		d.problem = text.Sentences("The pod's sandbox cannot be made, because the network plugin fails to set up its network.", s.says("The container runtime"))
	case causeSandboxConfigInvalid:
		d.problem = text.Sentences("The pod's sandbox cannot be made as its spec asks.", s.says("The container runtime"))
		d.nextStep, d.command = "Correct the memory limit, sysctls, host name or network annotation in the pod's template. To see the whole error, run:", s.kubectl("describe pod")
	case causeSandboxCreationFails:
		d.problem = text.Sentences("The pod's sandbox cannot be made.", s.says("The container runtime"))
		d.nextStep, d.command = "Check the pod's runtimeClassName, sysctls and network annotations. If those are right, read the runtime's log on the node:", s.runtimeLog()
	case causeSandboxCreationHangs:
		d.problem = "The pod's sandbox has been in the making" + s.sinceThen() + ", so the network plugin or the container runtime hangs."
		if s.said != "" {
			d.problem = text.Sentences("The creation of the pod's sandbox times out, so the network plugin or the container runtime hangs.", s.says("The kubelet"))
		}
		d.nextStep, d.command = lookForHungPlugin, s.runtimeLog()
	}
	return d
}

func describeContainerStart(s subject) (d description) {
	if s.cause == causeOtherFailure {
		d.problem = text.Sentences("The pod cannot start.", s.says("The kubelet"))
		if len(s.containers) > 0 {
			d.problem = text.Sentences(s.named("Container")+" cannot start.", s.says("The kubelet"))
		}
		d.nextStep, d.command = "To see the pod's state and Events, run:", s.kubectl("describe pod")
		return d
	}
	c := s.containers[0]
	d.nextStep, d.command = "To read the log of its last run, run:", s.previousLog()
	switch s.cause {
	case causeContainerCreationFails:
		d.problem = text.Sentences("The container runtime cannot create container "+c.Name+".", s.says("It"))
		d.nextStep, d.command = "Check the container's command, user, mounts and devices. If those are right, read the runtime's log on the node:", s.runtimeLog()
	case causeContainerRunFails:
		d.problem = "The container runtime cannot start container " + c.Name
		if program := redact.Program(c.Command); program != "" && (s.ended != nil || c.waitingReason() == "CreateContainerError") {
			d.problem += ", whose command is " + program
		}
		d.problem = text.Sentences(d.problem+".", s.says("It"))
		d.nextStep, d.command = "Correct the container's command, or its mounts and limits, in the pod's template. To see the whole error, run:", s.kubectl("describe pod")
	case causePostStartHookHangs:
		d.problem = "The kubelet has been inside the postStart hook of " + c.Name + s.sinceThen() + s.andWaiting("behind it") + "."
		if len(s.images) > 0 {
			d.problem = "The kubelet is inside the postStart hook of " + c.Name + ", or has gone on to pull " + s.image() + ". The pod's Events do not tell which."
		}
		d.nextStep = "Give the hook a time limit. kubectl shows no log meanwhile, so to read the container's, run this on the node:"
		d.command = "crictl logs " + c.newest().ID.Short()
		if s.pod.apiAlone() {
			d.command = fmt.Sprintf("crictl logs $(crictl ps -q --label io.kubernetes.pod.uid=%s --name '^%s$')", quote(string(s.pod.Pod.UID)), c.Name)
		}
	case causePostStartHookFails:
		d.problem = "The postStart hook of " + c.Name + " fails, so the kubelet kills and restarts that container."
		d.nextStep = "Repair the hook. " + d.nextStep
	case causeInitContainerFails:
		d.problem = fmt.Sprintf("Init container %s keeps failing (%s), so the containers after it cannot start.", c.Name, s.lastEnd())
	case causeInitContainerSlow:
		d.problem = "Init container " + c.Name + " has been running" + s.sinceThen() + s.andWaiting("for it to end") + ". It may be merely slow."
		d.nextStep, d.command = "To see what it waits for, run:", s.kubectl("logs", "-c", c.Name)
		if proxies := namesOf(filter(s.related, container.wellKnownSidecar)); len(proxies) > 0 {
			d.nextStep = "If it needs " + list(proxies) + ", make that " + nativeSidecar + " that comes first. " + d.nextStep
		}
	case causeStartupProbeFails:
		d.problem = fmt.Sprintf("Container %s does not pass its startup probe%s, so the kubelet kills and restarts it.", c.Name, probeTarget(c.StartupProbe))
		d.nextStep = "Correct the probe, or raise its failureThreshold if the container needs longer. " + d.nextStep
	case causeStartupProbeSlow:
		d.problem = fmt.Sprintf("Container %s has not passed its startup probe%s%s%s. The probe allows up to %d s, so it may be merely slow.",
			c.Name, probeTarget(c.StartupProbe), s.sinceThen(), s.andWaiting("for that"), s.seconds)
		d.nextStep, d.command = "To see how far it is, run:", s.kubectl("logs", "-c", c.Name)
	}
	return d
}

// andWaiting names the containers that wait, if any do.
func (s subject) andWaiting(how string) string {
	waiting := slices.DeleteFunc(namesOf(s.related), func(name string) bool { return name == s.containers[0].Name })
	if len(waiting) == 0 {
		return ""
	}
	return ", and " + list(waiting) + agree(len(waiting), " waits ", " wait ") + how
}
