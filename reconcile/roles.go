package reconcile

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
)

// Role is a container's part in its pod.
type Role string

// The roles.
const (
	RoleMain Role = "Main"
	RoleInit Role = "Init"
	// RoleNativeSidecar is an init container with restartPolicy Always.
	RoleNativeSidecar Role = "NativeSidecar"
	// RoleDeclaredSidecar is a regular container that the pod or the policy names as a sidecar.
	RoleDeclaredSidecar Role = "DeclaredSidecar"
	RoleEphemeral       Role = "Ephemeral"
)

// Roles yields the name and role of each of the pod's containers, in the order in which they start.
func Roles(pod *corev1.Pod, policy SidecarPolicy) iter.Seq2[string, Role] {
	return func(yield func(string, Role) bool) {
		for _, c := range containersOf(pod, readOptions(pod, policy)) {
			if !yield(c.Name, c.role) {
				return
			}
		}
	}
}

func containersOf(pod *corev1.Pod, o podOptions) []container {
	var containers []container
	for i := range pod.Spec.InitContainers {
		c := container{Container: &pod.Spec.InitContainers[i], role: RoleInit}
		if isNativeSidecar(c.Container) {
			c.role = RoleNativeSidecar
		}
		containers = append(containers, c)
	}
	for i := range pod.Spec.Containers {
		c := container{Container: &pod.Spec.Containers[i], role: RoleMain}
		if exit, declared := o.sidecars[c.Name]; declared {
			c.role, c.exitCounts = RoleDeclaredSidecar, exit == SidecarExitCount
		}
		containers = append(containers, c)
	}
	for i := range pod.Spec.EphemeralContainers {
		containers = append(containers, container{Container: &corev1.Container{Name: pod.Spec.EphemeralContainers[i].Name}, role: RoleEphemeral})
	}
	return containers
}

func isNativeSidecar(init *corev1.Container) bool {
	return init.RestartPolicy != nil && *init.RestartPolicy == corev1.ContainerRestartPolicyAlways
}
