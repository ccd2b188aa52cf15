package e2e

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// To show that nothing happens to a pod, a test waits for what does happen to a control pod.

// deleteAndOutlast deletes the pod, and returns when a healthy one that was deleted after it is
// gone. By then the kubelet has done for the first what it is going to do.
func deleteAndOutlast(s *scene.Scene, pod scene.Pod) {
	s.Helper()
	healthy := s.CreatePod(workload.NewPod("healthy", workload.Server("work", workload.Drain(3, 0))))
	healthy.AwaitNotes("work", start)
	pod.Delete()
	healthy.Delete()
	healthy.Await(scene.Gone)
}

// awaitKubeletsTurn returns when the kubelet has run a new pod to its end. By then it has seen what
// had happened in the runtime before.
func awaitKubeletsTurn(s *scene.Scene) {
	s.Helper()
	s.CreatePod(workload.NewPod(controlName(s), workload.Task("work", "sleep 1"))).AwaitOutcome(corev1.PodSucceeded)
}

// awaitAgentsTurn returns when the agent has finished a pod whose work ended after the call. By then
// it would have acted on any other pod of the scene that has no linger.
func awaitAgentsTurn(s *scene.Scene) {
	s.Helper()
	control := workload.NewPod(controlName(s), obedient("proxy"), workload.Task("work", "sleep 3")).Sidecars("proxy").Linger(0)
	s.CreatePod(control).AwaitOutcome(corev1.PodSucceeded)
}

func controlName(s *scene.Scene) string { return fmt.Sprint("control-", len(s.AwaitPods(0, anyPod))) }
