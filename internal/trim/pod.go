// Package trim saves memory: it copies, field by field, the parts of API objects that decisions read.
// Every scenario of reconcile is also played on trimmed objects, so a rule cannot depend on more.
// What must not leave the cluster in a snapshot is another matter, and is taken out by snapshot.Redact.
package trim

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
				return corev1.PodResourceClaim{Name: c.Name}
			}),
		},
		Status: corev1.PodStatus{
			Phase:                      pod.Status.Phase,
			Reason:                     pod.Status.Reason,
			ObservedGeneration:         pod.Status.ObservedGeneration,
			StartTime:                  pod.Status.StartTime,
			Conditions:                 each(pod.Status.Conditions, condition),
			InitContainerStatuses:      each(pod.Status.InitContainerStatuses, containerStatus),
			ContainerStatuses:          each(pod.Status.ContainerStatuses, containerStatus),
			EphemeralContainerStatuses: each(pod.Status.EphemeralContainerStatuses, containerStatus),
		},
	}
	trimmed.ResourceVersion, trimmed.Labels, trimmed.Finalizers = pod.ResourceVersion, pod.Labels, pod.Finalizers
	if claim := pod.Status.ExtendedResourceClaimStatus; claim != nil {
		trimmed.Status.ExtendedResourceClaimStatus = &corev1.PodExtendedResourceClaimStatus{ResourceClaimName: claim.ResourceClaimName}
	}
	for key, value := range pod.Annotations {
		if reconcile.ReadsAnnotation(key) {
			metav1.SetMetaDataAnnotation(&trimmed.ObjectMeta, key, value)
		}
	}
	return trimmed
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
		LivenessProbe: probe(c.LivenessProbe), StartupProbe: probe(c.StartupProbe),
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

func probe(p *corev1.Probe) *corev1.Probe {
	if p == nil {
		return nil
	}
	return &corev1.Probe{
		InitialDelaySeconds: p.InitialDelaySeconds, PeriodSeconds: p.PeriodSeconds, TimeoutSeconds: p.TimeoutSeconds,
		FailureThreshold: p.FailureThreshold, TerminationGracePeriodSeconds: p.TerminationGracePeriodSeconds,
	}
}

func hook(h *corev1.LifecycleHandler) *corev1.LifecycleHandler {
	if h == nil {
		return nil
	}
	return &corev1.LifecycleHandler{Sleep: h.Sleep, Exec: present(h.Exec)}
}

// volume keeps the name and, for an image or a volume that is on the node alone, the kind.
func volume(v *corev1.Volume) corev1.Volume {
	trimmed := corev1.Volume{Name: v.Name, VolumeSource: corev1.VolumeSource{
		EmptyDir: present(v.EmptyDir), HostPath: present(v.HostPath), ConfigMap: present(v.ConfigMap),
		Secret: present(v.Secret), DownwardAPI: present(v.DownwardAPI), Projected: present(v.Projected),
	}}
	if v.Image != nil {
		trimmed.Image = &corev1.ImageVolumeSource{PullPolicy: v.Image.PullPolicy}
	}
	return trimmed
}

func condition(c *corev1.PodCondition) corev1.PodCondition {
	trimmed := corev1.PodCondition{Type: c.Type, Status: c.Status, Reason: c.Reason, LastTransitionTime: c.LastTransitionTime, ObservedGeneration: c.ObservedGeneration}
	switch {
	case reconcile.OwnsCondition(c.Type):
		trimmed.Message = c.Message
	case c.Type == corev1.PodScheduled:
		trimmed.Message = text.Abridge(c.Message, maxMessage)
	}
	return trimmed
}

func containerStatus(s *corev1.ContainerStatus) corev1.ContainerStatus {
	trimmed := corev1.ContainerStatus{
		Name: s.Name, ContainerID: s.ContainerID, Ready: s.Ready, Started: s.Started, RestartCount: s.RestartCount,
		State: corev1.ContainerState{Running: s.State.Running},
	}
	if waiting := s.State.Waiting; waiting != nil {
		trimmed.State.Waiting = &corev1.ContainerStateWaiting{Reason: waiting.Reason}
	}
	if ended := s.State.Terminated; ended != nil {
		trimmed.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: ended.ExitCode, Reason: ended.Reason, StartedAt: ended.StartedAt, FinishedAt: ended.FinishedAt}
	}
	return trimmed
}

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
