package e2e

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// lateKubelet is busy with a pod when that is deleted, and begins the grace period only afterwards.
var lateKubelet = scene.After(secondWave, []scene.Scenario{
	{Name: "deleted-during-probe-kill", Play: deletedDuringProbeKill},
	{Name: "deleted-during-pull", Play: deletedDuringPull},
}...)

// The kill of the deaf container takes one grace period, so the whole hook runs past the deadline.
func deletedDuringProbeKill(s *scene.Scene) {
	sicken := s.Gate("sicken")
	deaf := workload.BusyServer("app", workload.Listen+" & gate sicken; kill $!", workload.Forever).LivenessProbe()
	pod := s.CreatePod(workload.NewPod("pod", deaf, obedient("proxy").PreStop(slowHook)).
		Restart(corev1.RestartPolicyAlways).Grace(slowSeconds + 15))
	pod.Await(scene.Ready)
	sicken()
	pod.AwaitNotes("app", term)
	pod.Delete()

	deadline := pod.Await(scene.Terminating).DeletionTimestamp.Time
	pod.Await(scene.Gone)
	pod.ExpectNotes("proxy", start, preStop, hookDone, term)
	if pod.AwaitNotes("proxy", term).Before(deadline) {
		s.Error("the kubelet did not begin late")
	}
}

func deletedDuringPull(s *scene.Scene) {
	image := s.Node.HeldImage()
	pod := s.CreatePod(workload.NewPod("pod", obedient("proxy").PreStop(""), obedient("app").Image(image.Name)).Grace(10))
	pod.AwaitNotes("proxy", start)
	s.Eventually("the pull to begin", image.PullBegun)
	pod.Delete()

	pod.Await(scene.Overdue(slowSeconds * time.Second))
	pod.Expect(reports(graceExpired, "pull"))
	pod.ExpectNotes("proxy", start)
	image.Release()
	pod.Await(scene.Gone)
	pod.ExpectNotes("proxy", start, preStop, term)
}
