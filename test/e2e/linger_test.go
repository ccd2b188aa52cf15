package e2e

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/testagent"
	"github.com/podmedic/podmedic/test/internal/workload"
)

const defaultLinger = 10 * time.Second

// leavingSidecars end by themselves, well or badly.
var leavingSidecars = []scene.Scenario{
	{Name: "sidecar-leaves-never", Play: sidecarLeaves(corev1.RestartPolicyNever)},
	{Name: "sidecar-leaves-on-failure", Play: sidecarLeaves(corev1.RestartPolicyOnFailure)},
	{Name: "sidecar-crashed-alone", Play: sidecarCrashedAlone},
	{Name: "sidecar-fails-while-lingering", Play: sidecarFailsWhileLingering},
}

// As with /quitquitquit, such a pod never needed the agent.
func sidecarLeaves(policy corev1.RestartPolicy) func(*scene.Scene) {
	return func(s *scene.Scene) {
		leaving := workload.Task("proxy", "trap 'note TERM' TERM; gate work; sleep 4; note done").PreStop("")
		job, endWork := startJob(s, withProxy(gatedWork, leaving).Restart(policy))
		// On a busy node, the sidecar could take longer than the linger.
		s.Await(calm)
		endWork()
		job.Pod().AwaitOutcome(corev1.PodSucceeded)
		job.AwaitOutcome(batchv1.JobComplete)
		job.Pod().ExpectNotes("proxy", start, done)
		expectNoStandIn(s, job.Pod())
		s.ExpectNoAgentWrites()
	}
}

// Under Never the kubelet fails such a pod the moment its work ends, so the stand-in must be there before.
func sidecarCrashedAlone(s *scene.Scene) {
	crashing := workload.Task("proxy", "exit 1")
	s.CreatePod(workload.NewPod("unaided", work, crashing).Sidecars("proxy")).AwaitOutcome(corev1.PodFailed)
	endWork := s.Gate("work")
	pod := s.CreatePod(withProxy(gatedWork, crashing))
	pod.Await(scene.Exited("proxy", 1))

	s.Await(scene.AgentUp)
	pod.Await(scene.Exited("proxy", 0), scene.Running("work"))
	s.ExpectContains("the Event's type", pod.AwaitEvent(sidecarsOutliveWork).Type, corev1.EventTypeNormal)
	pod.ExpectNever(scene.True(scene.WorkCompleted))
	endWork()
	pod.AwaitOutcome(corev1.PodSucceeded)

	s.Await(scene.Finale)
	pod.ExpectNotes("work", start, done)
	pod.ExpectNotes("proxy", start)
	pod.ExpectNever(scene.Restarted("proxy", 1))
	pod.ExpectOneEvent(sidecarsOutliveWork)
}

// The failed sidecar does not wait for the linger, and the other one keeps it.
func sidecarFailsWhileLingering(s *scene.Scene) {
	fail, leave := s.Gate("fail"), s.Gate("leave")
	pod := s.CreatePod(workload.NewPod("pod",
		work, workload.Task("logger", "gate fail; exit 1"), workload.Task("proxy", "gate leave; note done").PreStop(""),
	).Sidecars("logger,proxy").Linger(time.Hour))
	pod.Await(scene.Exited("work", 0), scene.Running("logger"), scene.Running("proxy"))

	s.Await(scene.AgentUp)
	fail()
	pod.Await(scene.Exited("logger", 0))
	awaitAgentsTurn(s)
	leave()
	pod.AwaitOutcome(corev1.PodSucceeded)
	pod.ExpectNotes("proxy", start, done)
}

// The file's linger holds for each pod that has none of its own.
func configuredLinger(s *scene.Scene) {
	pod := s.CreatePod(withProxy(work, proxy))
	pod.Await(scene.Exited("work", 0), scene.Running("proxy"))
	withAgent(s, testagent.ProcessOptions{Config: "sidecars: {linger: 1h}"}, func(*testagent.Process) {
		awaitAgentsTurn(s)
		s.CreatePod(workload.NewPod("annotated", proxy, work).Sidecars("proxy").Linger(defaultLinger)).AwaitOutcome(corev1.PodSucceeded)
		pod.ExpectNotes("proxy", start)
		s.Kubectl("annotate", "pod", pod.Name, "podmedic.io/linger=0s")
		pod.AwaitOutcome(corev1.PodSucceeded)
	})
	pod.ExpectNotes("proxy", stoppedOnce...)
}
