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
		for _, m := range membersOf(pod, readWishes(pod, policy)) {
			if !yield(m.Name, m.role) {
				return
			}
		}
	}
}

func membersOf(pod *corev1.Pod, w wishes) []member {
	var members []member
	for i := range pod.Spec.InitContainers {
		m := member{Container: &pod.Spec.InitContainers[i], role: RoleInit}
		if isNativeSidecar(m.Container) {
			m.role = RoleNativeSidecar
		}
		members = append(members, m)
	}
	for i := range pod.Spec.Containers {
		m := member{Container: &pod.Spec.Containers[i], role: RoleMain}
		if exit, declared := w.sidecars[m.Name]; declared {
			m.role, m.exitCounts = RoleDeclaredSidecar, exit == SidecarExitCount
		}
		members = append(members, m)
	}
	for i := range pod.Spec.EphemeralContainers {
		members = append(members, member{Container: &corev1.Container{Name: pod.Spec.EphemeralContainers[i].Name}, role: RoleEphemeral})
	}
	return members
}

func isNativeSidecar(init *corev1.Container) bool {
	return init.RestartPolicy != nil && *init.RestartPolicy == corev1.ContainerRestartPolicyAlways
}
