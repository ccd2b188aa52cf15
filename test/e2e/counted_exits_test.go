package e2e

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// probedCountedSidecars stop answering their liveness probe in their preStop hook. A kubelet that does
// not know of the stop then kills them, hook included.
var probedCountedSidecars = []scene.Scenario{
	{Name: "counted-and-probed-succeeds", Play: countedAndProbed(0, corev1.PodSucceeded)},
	{Name: "counted-and-probed-fails", Play: countedAndProbed(143, corev1.PodFailed)},
}

func counted(pod workload.Pod) workload.Pod { return pod.Annotate("sidecar-exit", "Count") }

func countedAndProbed(exitCode int, outcome corev1.PodPhase) func(*scene.Scene) {
	return func(s *scene.Scene) {
		sidecar := workload.BusyServer("proxy", workload.Listen, workload.Drain(1, exitCode)).
			LivenessProbe().PreStop("killall httpd; sleep 15; note hookDone")
		job, endWork := startJob(s, counted(withProxy(gatedWork, sidecar)).Grace(hour))
		pod := job.Pod()
		s.Await(scene.AgentUp)
		endWork()
		pod.AwaitOutcome(outcome)

		s.Await(scene.Finale)
		pod.AwaitOutcome(outcome)
		pod.Expect(scene.Exited("proxy", int32(exitCode)))
		pod.ExpectNotes("proxy", start, preStop, hookDone, term, drained)
	}
}

// The hook is the agent's, and outlasts a pod's default grace period.
func agentReplacedDuringHook(s *scene.Scene) {
	sidecar := workload.Server("proxy", workload.Drain(1, 0)).PreStop(slowHook)
	job, endWork := startJob(s, counted(withProxy(gatedWork, sidecar)).Grace(hour).Linger(0))
	pod := job.Pod()
	s.Await(beforeReplacement)
	endWork()
	pod.AwaitNotes("proxy", preStop)

	s.Await(replaceAgent)
	pod.AwaitOutcome(corev1.PodSucceeded)
	pod.ExpectNotes("proxy", start, preStop, hookDone, term, drained)
}
