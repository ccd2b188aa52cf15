package e2e

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// truthfulConditions are about what the conditions say once a pod has ended or is deleted.
var truthfulConditions = scene.After(secondWave, []scene.Scenario{
	{Name: "wait-after-deletion", Play: waitAfterDeletion},
	{Name: "succeeded-with-gate", Play: succeededWithGate},
	{Name: "succeeded-after-kill", Play: succeededAfterKill},
}...)

// A deletion raises the pod's generation, and kubectl waits for a condition that has caught up with it.
func waitAfterDeletion(s *scene.Scene) {
	ended := s.CreatePod(workload.NewPod("ended", proxy, work).Sidecars("proxy").With(withFinalizer))
	live := s.CreatePod(workload.NewPod("live", obedient("work")).With(withFinalizer))
	ended.Await(scene.Phase(corev1.PodSucceeded), scene.True(scene.WorkCompleted))
	live.AwaitNotes("work", start)
	for _, pod := range []scene.Pod{ended, live} {
		pod.Delete()
		pod.Await(scene.True(scene.ContainersStopped))
	}
	s.Kubectl("wait", "pod", ended.Name, live.Name, "--timeout=1m", "--for=condition="+string(scene.ContainersStopped))
	s.Kubectl("wait", "pod", ended.Name, "--timeout=1m", "--for=condition="+string(scene.WorkCompleted))
}

// The readiness gate has the condition written while it is False, and the kubelet alone ends the pod.
func succeededWithGate(s *scene.Scene) {
	endWork := s.Gate("work")
	pod := s.CreatePod(workload.NewPod("pod", gatedWork).With(func(pod *corev1.Pod) {
		pod.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: scene.WorkCompleted}}
	}))
	pod.Await(scene.Running("work"), scene.False(scene.WorkCompleted))
	endWork()
	pod.Await(scene.Phase(corev1.PodSucceeded), scene.True(scene.WorkCompleted))
}

// The agent would not finish this pod, but its sidecar leaves and the kubelet does. The condition is
// then the only record that the work was cut short, and the one way for a Succeeded pod to have it False.
func succeededAfterKill(s *scene.Scene) {
	sicken, leave := s.Gate("sicken"), s.Gate("leave")
	pod := s.CreatePod(withProxy(workload.Task("proxy", "gate leave"), sickeningWork).Linger(0))
	pod.Await(scene.Ready)
	sicken()
	pod.Await(scene.StuckBy(sidecarsOutliveWork), scene.False(scene.WorkCompleted))
	leave()
	pod.Await(scene.Phase(corev1.PodSucceeded), scene.False(scene.Stuck))

	s.Await(scene.Finale)
	pod.Expect(scene.False(scene.WorkCompleted))
	s.ExpectContains("WorkCompleted's reason", pod.Latest().Condition(scene.WorkCompleted).Reason, "WorkKilled")
}
