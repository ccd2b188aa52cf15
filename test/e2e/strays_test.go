package e2e

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var strays = []scene.Scenario{
	{Name: "force-deleted", Play: forceDeleted},
	{Name: "second-copy", Play: secondCopy},
}

// The kubelet keeps to the first deletion's grace period, although the pod has left the API.
func forceDeleted(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", workload.Server("deaf", workload.Forever)).Grace(hour))
	pod.AwaitNotes("deaf", start)
	box := sandboxOf(s, pod)
	pod.Delete()
	pod.AwaitNotes("deaf", term)
	pod.DeleteWithGrace(0)
	pod.Await(scene.Gone)
	s.Await(scene.Arranged)
	if len(box.running()) != 1 {
		s.Fatal("the container did not outlive its pod")
	}

	s.Await(scene.AgentUp)
	s.Eventually("the stray to be stopped", func() bool { return len(box.running()) == 0 })
	s.Eventually("the Event on the Node", func() bool {
		events, err := s.Node.Client.CoreV1().Events(metav1.NamespaceDefault).List(s.Context(),
			metav1.ListOptions{FieldSelector: "involvedObject.kind=Node,reason=" + strayContainer})
		s.Must(err)
		for _, event := range events.Items {
			if strings.Contains(event.Message, "no longer has pod "+s.Namespace+"/pod") {
				return true
			}
		}
		return false
	})
}

// The kubelet looks only at a container's newest instance, and never stops an older one.
func secondCopy(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("work")).Restart(corev1.RestartPolicyAlways))
	pod.Await(scene.Ready)
	pod.AwaitNotes("work", start)
	box := sandboxOf(s, pod)
	s.Await(freezeKubelet)
	second := box.createNext()
	box.start(second)
	s.Await(thawKubelet)
	pod.Await(scene.Restarted("work", 1), scene.Running("work"))
	s.Await(scene.Arranged)
	if copies := len(box.running()); copies != 2 {
		s.Fatalf("%d copies run, want 2", copies)
	}

	s.Await(scene.AgentUp)
	s.ExpectContains("the Event", pod.AwaitEvent(strayContainer).Message, "runs 2 times")
	s.Eventually("one copy to be left", func() bool { return len(box.running()) < 2 })
	pod.ExpectNotes("work", start, term)

	s.Await(scene.Finale)
	if left := box.running(); len(left) != 1 || left[0].Id != second {
		s.Errorf("want only %s, which the API names, to run: %v", second, left)
	}
	pod.Expect(scene.Ready)
}
