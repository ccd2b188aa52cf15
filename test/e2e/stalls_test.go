package e2e

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var stalls = []scene.Scenario{
	{Name: "start-hangs", Play: startHangs},
	{Name: "start-is-slow", Play: startIsSlow},
	{Name: "image-volume-pulls", Play: imageVolumePulls},
	{Name: "pulling-event-dropped", Play: pullingEventDropped},
	{Name: "pulling-event-deleted", Play: pullingEventDeleted},
	{Name: "frozen-shim", Play: frozenShim},
}

// While a CNI plugin hangs, the kubelet says nothing but ContainerCreating.
func startHangs(s *scene.Scene) {
	mend := breakCNI(s, firstSetUpHangs)
	createReplicaSet(s, workload.NewPod("web", obedient("work")))
	pod := s.AwaitPods(1, anyPod)[0]
	pod.Await(waiting("work", "ContainerCreating"))
	s.Await(scene.Arranged)
	pod.ExpectNotes("work")

	s.Await(scene.AgentUp)
	s.ExpectContains("the Event", pod.AwaitEvent(startStalled).Message, "work should have been started", "gives no reason")
	s.AwaitPods(2, anyPod)[1].Await(scene.Ready)
	mend()
	pod.Await(scene.Gone)
	expectEvictions(s, 1)
}

// Each of these pods waits for longer than the rule's after, and for a good reason.
func startIsSlow(s *scene.Scene) {
	pulling := s.CreatePod(workload.NewPod("pulling", obedient("work").Image(s.Node.HeldImage().Name)))
	crashing := s.CreatePod(workload.NewPod("crashing", workload.Task("work", "exit 1")).Restart(corev1.RestartPolicyAlways))
	probing := s.CreatePod(workload.NewPod("probing", obedient("proxy").StartupProbe().Native(), obedient("work")))
	awaitKubeletEvent(s, pulling, "Pulling")
	probing.AwaitNotes("proxy", start)
	crashing.Await(scene.Restarted("work", 1))

	s.Await(scene.Finale)
	pulling.Expect(waiting("work", "ContainerCreating"))
	probing.ExpectNotes("work")
	s.ExpectNoAgentWrites()
}

// startPulling returns the pod of a ReplicaSet, which the agent could evict, once the kubelet pulls the image for it.
func startPulling(s *scene.Scene, spec workload.Pod, image *node.HeldImage) scene.Pod {
	s.Helper()
	createReplicaSet(s, spec)
	s.Eventually("the pull to begin", image.PullBegun)
	return s.AwaitPods(1, anyPod)[0]
}

func expectPullUndisturbed(s *scene.Scene, pod scene.Pod, image *node.HeldImage) {
	s.Helper()
	s.Await(scene.Finale)
	if expectDisruptions(s, 0); s.Failed() {
		return
	}
	image.Release()
	pod.Await(scene.Ready)
}

// The Events of such a pull name no container.
func imageVolumePulls(s *scene.Scene) {
	if s.KubeletBefore("1.35.0") || s.Node.Options.Containerd == node.DebianContainerd {
		s.Skip("image volumes need Kubernetes 1.35 and containerd 2.1")
	}
	image := s.Node.HeldImage()
	user := obedient("work").With(func(c *corev1.Container) {
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "model", MountPath: "/model"})
	})
	pod := startPulling(s, workload.NewPod("web", user).With(func(pod *corev1.Pod) {
		pod.Spec.Volumes = []corev1.Volume{{Name: "model", VolumeSource: corev1.VolumeSource{Image: &corev1.ImageVolumeSource{Reference: image.Name}}}}
	}), image)
	expectPullUndisturbed(s, pod, image)
}

func pullingEventDropped(s *scene.Scene) {
	image := s.Node.HeldImage()
	pod := startPulling(s, workload.NewPod("web", spendingEvents(obedient("work").Image(image.Name))...), image)
	expectPullUndisturbed(s, pod, image)
	pod.ExpectNoEvent("Pulling")
}

// A pull can outlast the hour for which its Event is kept.
func pullingEventDeleted(s *scene.Scene) {
	image := s.Node.HeldImage()
	pod := startPulling(s, workload.NewPod("web", obedient("work").Image(image.Name)), image)
	awaitKubeletEvent(s, pod, "Pulling")
	s.Kubectl("delete", "events", "--all")
	expectPullUndisturbed(s, pod, image)
}

// containerd answers every read from memory, so a frozen shim shows only in a stop that does not end.
func frozenShim(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("work")).Grace(1))
	pod.Await(scene.Ready)
	pod.AwaitNotes("work", start)
	thaw := sandboxOf(s, pod).freezeShim()
	pod.Delete()
	pod.Await(scene.Overdue(3 * time.Second))

	s.Await(scene.AgentUp)
	pod.Await(reports(runtimeStalled, "work", "still runs", "hung shim"))
	pod.ExpectNotes("work", start)
	expectDisruptions(s, 0)
	thaw()
	pod.Await(scene.Gone)
}
