// Package restart says when the kubelet restarts a container (ShouldContainerBeRestarted in pkg/kubelet/container/helpers.go).
package restart

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Follows reports whether the kubelet restarts a regular container or a native sidecar after such an exit.
func Follows(pod *corev1.Pod, c *corev1.Container, exitCode int32) bool {
	if MatchingRule(c, exitCode) != "" {
		return true
	}
	policy := Policy(pod, c)
	return policy != corev1.RestartPolicyNever && (policy != corev1.RestartPolicyOnFailure || exitCode != 0)
}

// Policy is the container's own, or else the pod's.
func Policy(pod *corev1.Pod, c *corev1.Container) corev1.RestartPolicy {
	if c.RestartPolicy != nil {
		return corev1.RestartPolicy(*c.RestartPolicy)
	}
	return pod.Spec.RestartPolicy
}

// MatchingRule returns the action of the first restart rule that fits the exit code, if one does.
func MatchingRule(c *corev1.Container, exitCode int32) corev1.ContainerRestartRuleAction {
	for _, rule := range c.RestartPolicyRules {
		if rule.ExitCodes == nil {
			continue
		}
		listed := slices.Contains(rule.ExitCodes.Values, exitCode)
		if listed == (rule.ExitCodes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return rule.Action
		}
	}
	return ""
}
