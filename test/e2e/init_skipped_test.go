package e2e

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// Before 1.37, the kubelet takes a main container that is created but not started for proof that the pod is
// initialized, even if it is in a previous sandbox. A reboot leaves one only by chance; here it is
// put in place while the kubelet is frozen.
func initContainerSkipped(s *scene.Scene) {
	spec := func(name string) workload.Pod {
		return workload.NewPod(name, workload.Task("first", "exit 0").Init(), workload.Task("second", "exit 0").Init(), obedient("work")).
			Restart(corev1.RestartPolicyAlways)
	}
	createReplicaSet(s, spec("owned"))
	bare, control := s.CreatePod(spec("bare")), s.CreatePod(spec("control"))
	owned := s.AwaitPods(1, ofApp("owned"))[0]
	all := []scene.Pod{owned, bare, control}
	for _, pod := range all {
		pod.Await(scene.Ready)
		pod.AwaitNotes("work", start)
	}

	s.Await(freezeKubelet)
	for _, pod := range all {
		box := sandboxOf(s, pod)
		if pod != control {
			box.createNext()
		}
		box.stop()
	}
	s.Await(thawKubelet)
	for _, pod := range all {
		pod.AwaitNotes("work", start, start)
		pod.Await(scene.Ready, scene.Restarted("work", 1))
	}
	control.ExpectNotes("second", start, start)
	skipped := slices.DeleteFunc(slices.Clone(all), func(pod scene.Pod) bool { return len(pod.Notes("second")) > 1 })
	if !s.KubeletBefore("1.37.0") {
		if len(skipped) > 0 {
			s.Errorf("the kubelet skipped an init container of %v", skipped)
		}
		s.Await(scene.Finale)
		for _, pod := range all {
			pod.ExpectNever(reports(initSkipped))
		}
		expectDisruptions(s, 0)
		return
	}
	if len(skipped) != 2 {
		s.Fatalf("the kubelet skipped an init container of %v, want owned and bare", skipped)
	}

	s.Await(scene.AgentUp)
	bare.Await(reports(initSkipped, "second never ran", "no controller is known to re-create it"), scene.False(scene.SandboxInitialized))
	owned.Await(reports(initSkipped, "second never ran"))

	s.Await(grantRights)
	owned.Await(scene.Gone)
	fresh := s.AwaitPods(2, ofApp("owned"))[1]
	fresh.Await(scene.Ready)

	s.Await(scene.Finale)
	bare.Expect(reports(initSkipped))
	control.ExpectNever(reports(initSkipped))
	fresh.ExpectNever(reports(initSkipped))
	expectEvictions(s, 1)
}
