package scene

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// State is something that the API can say about a pod.
type State struct {
	Name  string
	Holds func(Version) bool
}

func (s State) String() string { return s.Name }

// The agent's conditions. They are spelt out here so that a renamed one fails the tests.
const (
	Stuck              corev1.PodConditionType = "podmedic.io/Stuck"
	WorkCompleted      corev1.PodConditionType = "podmedic.io/WorkCompleted"
	ContainersStopped  corev1.PodConditionType = "podmedic.io/ContainersStopped"
	SandboxInitialized corev1.PodConditionType = "podmedic.io/SandboxInitialized"
)

// States without arguments.
var (
	Ready       = True(corev1.PodReady)
	Gone        = State{"gone", func(v Version) bool { return v.Gone }}
	Terminating = State{"terminating", func(v Version) bool { return v.DeletionTimestamp != nil && !v.Gone }}
	Ended       = State{"Succeeded or Failed", func(v Version) bool {
		return v.Status.Phase == corev1.PodSucceeded || v.Status.Phase == corev1.PodFailed
	}}
)

// Phase holds in that phase.
func Phase(phase corev1.PodPhase) State {
	return State{string(phase), func(v Version) bool { return v.Status.Phase == phase }}
}

// True holds while the pod has the condition and it is True.
func True(condition corev1.PodConditionType) State { return hasStatus(condition, corev1.ConditionTrue) }

// False holds while the pod has the condition and it is False.
func False(condition corev1.PodConditionType) State {
	return hasStatus(condition, corev1.ConditionFalse)
}

func hasStatus(condition corev1.PodConditionType, status corev1.ConditionStatus) State {
	return State{fmt.Sprintf("%s=%s", condition, status), func(v Version) bool { return v.Condition(condition).Status == status }}
}

// StuckBy holds while the agent names the rule as the reason why the pod is stuck.
func StuckBy(rule string) State {
	return State{"stuck by " + rule, func(v Version) bool {
		stuck := v.Condition(Stuck)
		return stuck.Status == corev1.ConditionTrue && stuck.Reason == rule
	}}
}

// Running holds while the API shows the container running.
func Running(container string) State {
	return State{container + " running", func(v Version) bool { return v.Container(container).State.Running != nil }}
}

// Exited holds while the API shows the container terminated with the code.
func Exited(container string, code int32) State {
	return State{fmt.Sprintf("%s exited with %d", container, code), func(v Version) bool {
		terminated := v.Container(container).State.Terminated
		return terminated != nil && terminated.ExitCode == code
	}}
}

// Restarted holds once the container has been restarted at least so often.
func Restarted(container string, times int32) State {
	return State{fmt.Sprintf("%s restarted %d times", container, times), func(v Version) bool {
		return v.Container(container).RestartCount >= times
	}}
}

// Overdue holds while the pod is still there, at least so long after its deletion deadline.
func Overdue(by time.Duration) State {
	return State{fmt.Sprintf("%s past its deletion deadline", by), func(v Version) bool {
		return Terminating.Holds(v) && time.Since(v.DeletionTimestamp.Time) >= by
	}}
}

// Condition returns one of the pod's conditions, or the zero value.
func (v Version) Condition(conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range v.Status.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}
	return corev1.PodCondition{}
}

// Container returns the status of a container of any kind, or the zero value.
func (v Version) Container(name string) corev1.ContainerStatus {
	for _, status := range v.containers() {
		if status.Name == name {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

func (v Version) containers() []corev1.ContainerStatus {
	return slices.Concat(v.Status.InitContainerStatuses, v.Status.ContainerStatuses, v.Status.EphemeralContainerStatuses)
}
