// Package room says how many stand-ins fit into a pod's memory limit, for a runtime that runs them in the pod's
// own cgroup. With more, the kernel would kill the sidecar.
//
// It goes by the limits alone. For a pod's statistics CRI-O walks every container's files, and it can crash on a
// container that is just starting or ending.
package room

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// PerStandIn is the memory that a stand-in may need at its peak, with the runtime's helpers that start and release it.
const PerStandIn = 24 << 20

// Room is the part of a pod's memory limit that its containers cannot take.
type Room struct {
	Bytes int64
	// Resizing says that the limits in the spec may not be those in force.
	Resizing bool
	// Unlimited names a container that has no limit of its own, and so could fill the pod's.
	Unlimited string
}

// StandIns is how many fit at once.
func (r Room) StandIns() int64 { return r.Bytes / PerStandIn }

// In measures the pod. takesMemory reports whether a container has an instance that has not exited.
func In(pod *corev1.Pod, takesMemory func(container string) bool) Room {
	free, limited := podLimit(pod)
	switch {
	case !limited:
		return Room{Bytes: math.MaxInt64}
	case beingResized(pod):
		return Room{Resizing: true}
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if !takesMemory(c.Name) {
			continue
		}
		if limitOf(c) == 0 {
			return Room{Unlimited: c.Name}
		}
		free -= limitOf(c)
	}
	return Room{Bytes: max(free, 0)}
}

// The kubelet notes the generation that it has seen from 1.34.
func beingResized(pod *corev1.Pod) bool {
	seen := pod.Status.ObservedGeneration
	return (seen > 0 && seen < pod.Generation) || pod.Status.Resize != "" || slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return (c.Type == corev1.PodResizePending || c.Type == corev1.PodResizeInProgress) && c.Status == corev1.ConditionTrue
	})
}

// podLimit is what the kubelet gives the pod's cgroup, at least (ResourceConfigForPod in pkg/kubelet/cm/helpers_linux.go).
func podLimit(pod *corev1.Pod) (bytes int64, limited bool) {
	if own := ptr.Deref(pod.Spec.Resources, corev1.ResourceRequirements{}).Limits; !own.Memory().IsZero() {
		return own.Memory().Value(), true
	}
	for i, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if limitOf(c) == 0 {
			return 0, false
		}
		if i >= len(pod.Spec.InitContainers) || ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			bytes += limitOf(c)
		}
	}
	return bytes, true
}

func limitOf(c corev1.Container) int64 { return c.Resources.Limits.Memory().Value() }
