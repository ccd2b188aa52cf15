// Package trim saves memory: it copies, field by field, the parts of API objects that decisions read.
// Every scenario of reconcile is also played on trimmed objects, so a rule cannot depend on more.
// What must not leave the cluster in a snapshot is another matter, and is taken out by snapshot.Redact.
package trim

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/internal/limits"
	"github.com/podmedic/podmedic/internal/redact"
	"github.com/podmedic/podmedic/internal/restart"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// maxMessage bounds what is kept of a text that Kubernetes has written.
const maxMessage = 1024

// Pod returns the pod without environment, commands, foreign annotations and the other fields that no rule reads.
func Pod(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{
		ObjectMeta: meta(&pod.ObjectMeta),
		Spec: corev1.PodSpec{
			NodeName:                      pod.Spec.NodeName,
			HostNetwork:                   pod.Spec.HostNetwork,
			RestartPolicy:                 pod.Spec.RestartPolicy,
			TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds,
			ActiveDeadlineSeconds:         pod.Spec.ActiveDeadlineSeconds,
			Priority:                      pod.Spec.Priority,
			PriorityClassName:             pod.Spec.PriorityClassName,
			ReadinessGates:                pod.Spec.ReadinessGates,
			InitContainers:                each(pod.Spec.InitContainers, container),
			Containers:                    each(pod.Spec.Containers, container),
			EphemeralContainers: each(pod.Spec.EphemeralContainers, func(c *corev1.EphemeralContainer) corev1.EphemeralContainer {
				return corev1.EphemeralContainer{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: c.Name}}
			}),
			Volumes: each(pod.Spec.Volumes, volume),
			ResourceClaims: each(pod.Spec.ResourceClaims, func(c *corev1.PodResourceClaim) corev1.PodResourceClaim {
				return corev1.PodResourceClaim{Name: c.Name, ResourceClaimTemplateName: c.ResourceClaimTemplateName}
			}),
		},
		Status: corev1.PodStatus{
			Phase:   pod.Status.Phase,
			Reason:  pod.Status.Reason,
			Message: abridge(redact.WaitingMessage(pod.Status.Reason, pod.Status.Message)),
			ResourceClaimStatuses: each(pod.Status.ResourceClaimStatuses, func(s *corev1.PodResourceClaimStatus) corev1.PodResourceClaimStatus {
				return corev1.PodResourceClaimStatus{Name: s.Name}
			}),
			ObservedGeneration:         pod.Status.ObservedGeneration,
			StartTime:                  pod.Status.StartTime,
			Conditions:                 each(pod.Status.Conditions, condition),
			InitContainerStatuses:      each(pod.Status.InitContainerStatuses, containerStatus),
			ContainerStatuses:          each(pod.Status.ContainerStatuses, containerStatus),
			EphemeralContainerStatuses: each(pod.Status.EphemeralContainerStatuses, containerStatus),
		},
	}
	keepWhatExplainsExits(trimmed.Spec.InitContainers, pod.Spec.InitContainers, pod.Status.InitContainerStatuses)
	keepWhatExplainsExits(trimmed.Spec.Containers, pod.Spec.Containers, pod.Status.ContainerStatuses)
	keepMemoryLimits(trimmed, pod)
	trimmed.ResourceVersion, trimmed.Labels, trimmed.Finalizers = pod.ResourceVersion, pod.Labels, pod.Finalizers
	if claim := pod.Status.ExtendedResourceClaimStatus; claim != nil {
		trimmed.Status.ExtendedResourceClaimStatus = &corev1.PodExtendedResourceClaimStatus{ResourceClaimName: claim.ResourceClaimName}
	}
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(pod.Annotations)), func(key string) bool { return !reconcile.ReadsAnnotation(key) })
	for _, key := range keys[:min(len(keys), limits.Annotations)] {
		metav1.SetMetaDataAnnotation(&trimmed.ObjectMeta, key, justPast(limits.AnnotationBytes, pod.Annotations[key]))
	}
	return trimmed
}

// justPast cuts a text that is past the limit, but so that it still is.
func justPast(limit int, whole string) string {
	if len(whole) <= limit+1 {
		return whole
	}
	return strings.Clone(whole[:limit+1])
}

func meta(m *metav1.ObjectMeta) metav1.ObjectMeta {
	trimmed := metav1.ObjectMeta{
		Namespace: m.Namespace, Name: m.Name, UID: m.UID, Generation: m.Generation, CreationTimestamp: m.CreationTimestamp,
		DeletionTimestamp: m.DeletionTimestamp, DeletionGracePeriodSeconds: m.DeletionGracePeriodSeconds,
	}
	if controller := metav1.GetControllerOf(m); controller != nil {
		trimmed.OwnerReferences = []metav1.OwnerReference{*controller}
	}
	return trimmed
}

func container(c *corev1.Container) corev1.Container {
	trimmed := corev1.Container{
		Name: c.Name, Image: c.Image, ImagePullPolicy: c.ImagePullPolicy,
		RestartPolicy: c.RestartPolicy, RestartPolicyRules: c.RestartPolicyRules, ResizePolicy: c.ResizePolicy,
		LivenessProbe: probe(c.LivenessProbe), StartupProbe: probe(c.StartupProbe), ReadinessProbe: probe(c.ReadinessProbe),
		VolumeMounts: each(c.VolumeMounts, func(m *corev1.VolumeMount) corev1.VolumeMount {
			return corev1.VolumeMount{Name: m.Name, MountPath: m.MountPath}
		}),
	}
	if c.Lifecycle != nil {
		trimmed.Lifecycle = &corev1.Lifecycle{PostStart: hook(c.Lifecycle.PostStart), PreStop: hook(c.Lifecycle.PreStop)}
	}
	for _, env := range c.Env {
		if reconcile.ReadsEnv(env) {
			trimmed.Env = append(trimmed.Env, env)
		}
	}
	return trimmed
}

// keepWhatExplainsExits adds the program of each container that could not be started, and the limit of each that ran out of memory.
func keepWhatExplainsExits(trimmed, whole []corev1.Container, statuses []corev1.ContainerStatus) {
	for _, status := range statuses {
		ended := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		at := slices.IndexFunc(whole, func(c corev1.Container) bool { return c.Name == status.Name })
		if at < 0 {
			continue
		}
		notCreated := status.State.Waiting != nil && status.State.Waiting.Reason == "CreateContainerError"
		if program := redact.Program(whole[at].Command); program != "" && (notCreated || (ended != nil && redact.NeverRan(ended.Reason))) {
			trimmed[at].Command = []string{program}
		}
		if ended != nil && ended.Reason == "OOMKilled" {
			trimmed[at].Resources = memoryLimit(whole[at].Resources)
		}
	}
}

// keepMemoryLimits adds what says whether a stand-in fits, if the pod has a container that can get one.
func keepMemoryLimits(trimmed, whole *corev1.Pod) {
	if !slices.ContainsFunc(whole.Spec.Containers, func(c corev1.Container) bool { return !restart.Follows(whole, &c, 0) }) {
		return
	}
	for i, c := range whole.Spec.InitContainers {
		trimmed.Spec.InitContainers[i].Resources = memoryLimit(c.Resources)
	}
	for i, c := range whole.Spec.Containers {
		trimmed.Spec.Containers[i].Resources = memoryLimit(c.Resources)
	}
	if own := whole.Spec.Resources; own != nil {
		trimmed.Spec.Resources = new(memoryLimit(*own))
	}
	trimmed.Status.Resize = whole.Status.Resize
}

func memoryLimit(whole corev1.ResourceRequirements) (trimmed corev1.ResourceRequirements) {
	if limit, set := whole.Limits[corev1.ResourceMemory]; set {
		trimmed.Limits = corev1.ResourceList{corev1.ResourceMemory: limit}
	}
	return trimmed
}

func probe(p *corev1.Probe) *corev1.Probe {
	if p == nil {
		return nil
	}
	trimmed := &corev1.Probe{
		InitialDelaySeconds: p.InitialDelaySeconds, PeriodSeconds: p.PeriodSeconds, TimeoutSeconds: p.TimeoutSeconds,
		FailureThreshold: p.FailureThreshold, TerminationGracePeriodSeconds: p.TerminationGracePeriodSeconds,
	}
	switch {
	case p.HTTPGet != nil:
		trimmed.HTTPGet = &corev1.HTTPGetAction{Port: p.HTTPGet.Port}
	case p.TCPSocket != nil:
		trimmed.TCPSocket = &corev1.TCPSocketAction{Port: p.TCPSocket.Port}
	case p.GRPC != nil:
		trimmed.GRPC = &corev1.GRPCAction{Port: p.GRPC.Port}
	}
	return trimmed
}

func hook(h *corev1.LifecycleHandler) *corev1.LifecycleHandler {
	if h == nil {
		return nil
	}
	return &corev1.LifecycleHandler{Sleep: h.Sleep, Exec: present(h.Exec)}
}

// volume keeps the name and, unless a driver is behind it, the kind.
func volume(v *corev1.Volume) corev1.Volume {
	trimmed := corev1.Volume{Name: v.Name, VolumeSource: corev1.VolumeSource{
		EmptyDir: present(v.EmptyDir), HostPath: present(v.HostPath), DownwardAPI: present(v.DownwardAPI), Projected: present(v.Projected),
		PersistentVolumeClaim: present(v.PersistentVolumeClaim), Ephemeral: present(v.Ephemeral),
	}}
	if v.Secret != nil {
		trimmed.Secret = &corev1.SecretVolumeSource{SecretName: v.Secret.SecretName}
	}
	if v.ConfigMap != nil {
		trimmed.ConfigMap = &corev1.ConfigMapVolumeSource{LocalObjectReference: v.ConfigMap.LocalObjectReference}
	}
	if v.Image != nil {
		trimmed.Image = &corev1.ImageVolumeSource{PullPolicy: v.Image.PullPolicy}
	}
	return trimmed
}

func condition(c *corev1.PodCondition) corev1.PodCondition {
	trimmed := corev1.PodCondition{Type: c.Type, Status: c.Status, Reason: c.Reason, LastTransitionTime: c.LastTransitionTime, ObservedGeneration: c.ObservedGeneration}
	switch {
	case reconcile.OwnsCondition(c.Type):
		trimmed.Message = justPast(limits.ConditionBytes, c.Message)
	case c.Type == corev1.PodScheduled:
		trimmed.Message = abridge(c.Message)
	}
	return trimmed
}

func containerStatus(s *corev1.ContainerStatus) corev1.ContainerStatus {
	trimmed := corev1.ContainerStatus{
		Name: s.Name, ContainerID: s.ContainerID, Ready: s.Ready, Started: s.Started, RestartCount: s.RestartCount,
		State:                corev1.ContainerState{Running: s.State.Running, Terminated: terminated(s.State.Terminated)},
		LastTerminationState: corev1.ContainerState{Terminated: terminated(s.LastTerminationState.Terminated)},
	}
	if waiting := s.State.Waiting; waiting != nil {
		trimmed.State.Waiting = &corev1.ContainerStateWaiting{Reason: waiting.Reason, Message: abridge(redact.WaitingMessage(waiting.Reason, waiting.Message))}
	}
	return trimmed
}

func terminated(t *corev1.ContainerStateTerminated) *corev1.ContainerStateTerminated {
	if t == nil {
		return nil
	}
	return &corev1.ContainerStateTerminated{
		ExitCode: t.ExitCode, Reason: t.Reason, Message: abridge(redact.TerminationMessage(t.Reason, t.Message)), StartedAt: t.StartedAt, FinishedAt: t.FinishedAt,
	}
}

func abridge(message string) string { return text.Abridge(message, maxMessage) }

// present keeps only whether a field is set.
func present[T any](field *T) *T {
	if field == nil {
		return nil
	}
	return new(T)
}

func each[T any](items []T, trim func(*T) T) []T {
	if len(items) == 0 {
		return nil
	}
	trimmed := make([]T, len(items))
	for i := range items {
		trimmed[i] = trim(&items[i])
	}
	return trimmed
}
