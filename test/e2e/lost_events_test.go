package e2e

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// lostEvents show that a missing Event proves nothing about a kill. Their pods start late, since the
// kubelet lets one more Event through every five minutes.
var lostEvents = scene.After(secondWave, []scene.Scenario{
	{Name: "probe-kill-event-dropped", Play: probeKillEventDropped},
	{Name: "poststart-kill-event-dropped", Play: postStartKillEventDropped},
	{Name: "no-kill-and-events-dropped", Play: noKillAndEventsDropped},
	{Name: "kill-events-deleted", Play: killEventsDeleted},
}...)

// spendingEvents puts init containers first that use up the 25 Normal Events which the kubelet sends a pod.
func spendingEvents(containers ...workload.Container) []workload.Container {
	const budget, perContainer = 25, 3
	var all []workload.Container
	for i := 0; i*perContainer < budget; i++ {
		all = append(all, workload.Task(fmt.Sprint("init-", i), "exit 0").Init())
	}
	return append(all, containers...)
}

func probeKillEventDropped(s *scene.Scene) {
	sicken := s.Gate("sicken")
	pod := s.CreatePod(withProxy(spendingEvents(proxy, sickeningWork)...).Linger(0))
	pod.Await(scene.Ready)
	sicken()
	expectOnlyReported(s, pod)
	pod.ExpectNoEvent("Killing")
}

func postStartKillEventDropped(s *scene.Scene) {
	fail := s.Gate("fail")
	pod := s.CreatePod(withProxy(spendingEvents(proxy, politeWork.PostStart("gate fail; exit 1"))...).Linger(0))
	pod.AwaitNotes("work", start)
	fail()
	expectOnlyReported(s, pod)
	pod.ExpectNoEvent("Killing")
}

// probedWork is gatedWork that answers a liveness probe to its end.
var probedWork = workload.Task("work", workload.Listen+" &\ngate work; note done").LivenessProbe()

func noKillAndEventsDropped(s *scene.Scene) {
	job, endWork := startJob(s, withProxy(spendingEvents(proxy, probedWork)...))
	job.Pod().Await(scene.Ready)
	endWork()
	awaitFinished(s, job)
}

// Events expire after an hour. The pod is declared only then, as one that predates the agent would be seen.
func killEventsDeleted(s *scene.Scene) {
	sicken := s.Gate("sicken")
	pod := s.CreatePod(workload.NewPod("pod", proxy, sickeningWork).Linger(0))
	pod.Await(scene.Ready)
	sicken()
	pod.Await(scene.Exited("work", 0), scene.Phase(corev1.PodRunning))
	awaitKubeletEvent(s, pod, "Killing")
	s.Kubectl("delete", "events", "--all")
	s.Kubectl("annotate", "pod", pod.Name, "podmedic.io/sidecars=proxy")
	expectOnlyReported(s, pod)
}
