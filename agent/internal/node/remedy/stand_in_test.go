package remedy

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/reconcile"
)

func TestWhatTheStatusSaysOfASidecarsExit(t *testing.T) {
	const never, onFailure = corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	exited := func(code int32) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}}
	}
	for name, test := range map[string]struct {
		policy        corev1.RestartPolicy
		work, sidecar corev1.ContainerState
		change        func(*corev1.Pod)
		// beside is a further instance in the sandbox.
		beside reconcile.Container

		endsByItself, wouldCountRestart bool
	}{
		"it runs":                          {policy: never, work: exited(0), sidecar: running},
		"it runs under OnFailure":          {policy: onFailure, work: exited(0), sidecar: running, wouldCountRestart: true},
		"it has failed":                    {policy: never, work: exited(0), sidecar: exited(1), endsByItself: true},
		"it has failed beside the work":    {policy: never, work: running, sidecar: exited(1)},
		"it has failed under OnFailure":    {policy: onFailure, work: exited(0), sidecar: exited(1), wouldCountRestart: true},
		"it has succeeded under OnFailure": {policy: onFailure, work: exited(0), sidecar: exited(0), endsByItself: true},
		"the exit is an earlier instance's": {policy: never, work: exited(0), sidecar: exited(1), change: func(pod *corev1.Pod) {
			pod.Status.ContainerStatuses[1].ContainerID = "containerd://earlier"
		}},
		"it has failed before its covers": {policy: never, work: exited(0), sidecar: exited(1), endsByItself: true,
			beside: reconcile.Container{ID: "proxy-1", Name: "proxy", State: reconcile.StateCreated, StandIn: true}},
		"a native sidecar drains": {policy: never, work: exited(0), sidecar: exited(1),
			beside: reconcile.Container{ID: "native-0", Name: "native", State: reconcile.StateRunning}},
		"it has succeeded, and a native sidecar drains": {policy: never, work: exited(0), sidecar: exited(0), endsByItself: true,
			beside: reconcile.Container{ID: "native-0", Name: "native", State: reconcile.StateRunning}},
		"the exit is a stand-in's": {policy: never, work: exited(0), sidecar: exited(137),
			beside: reconcile.Container{ID: "proxy-1", Name: "proxy", State: reconcile.StateExited, StandIn: true},
			change: func(pod *corev1.Pod) { pod.Status.ContainerStatuses[1].ContainerID = "containerd://proxy-1" }},
		"its own policy restarts it": {policy: never, work: exited(0), sidecar: exited(1), wouldCountRestart: true, change: func(pod *corev1.Pod) {
			pod.Spec.Containers[1].RestartPolicy = new(corev1.ContainerRestartPolicyOnFailure)
		}},
		"a rule may restart the pod": {policy: never, work: exited(0), sidecar: exited(1), wouldCountRestart: true, change: func(pod *corev1.Pod) {
			pod.Spec.Containers[0].RestartPolicyRules = []corev1.ContainerRestartRule{{Action: corev1.ContainerRestartRuleActionRestartAllContainers}}
		}},
	} {
		pod := &corev1.Pod{
			Spec: corev1.PodSpec{RestartPolicy: test.policy, Containers: []corev1.Container{{Name: "work"}, {Name: "proxy"}}},
			Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
				{Name: "work", ContainerID: "containerd://work-0", State: test.work},
				{Name: "proxy", ContainerID: "containerd://proxy-0", State: test.sidecar},
			}},
		}
		if test.change != nil {
			test.change(pod)
		}
		// The sandbox is as it was at the decision, before the sidecar's exit.
		sandbox := &reconcile.Sandbox{Containers: []reconcile.Container{
			{ID: "work-0", Name: "work", State: reconcile.StateExited}, {ID: "proxy-0", Name: "proxy", State: reconcile.StateRunning},
		}}
		target := reconcile.Target{Name: "proxy", ID: "proxy-0"}
		if test.beside.ID != "" {
			sandbox.Containers = append(sandbox.Containers, test.beside)
		}
		if test.beside.StandIn {
			target.ID = test.beside.ID
		}
		if got := endsByItself(pod, sandbox, []reconcile.Target{target}); got != test.endsByItself {
			t.Errorf("%s: endsByItself is %t", name, got)
		}
		if got := wouldCountRestart(pod, "proxy", "proxy-0"); got != test.wouldCountRestart {
			t.Errorf("%s: wouldCountRestart is %t", name, got)
		}
	}
}
