package e2e

import (
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// blockedDeletions run with DeletionBlocked on Act. The preStop sleep is among the disruptions.
var blockedDeletions = []scene.Scenario{
	{Name: "held-by-finalizer", Play: heldByFinalizer},
	{Name: "held-by-network", Play: heldByNetwork},
	{Name: "held-by-volume", Play: heldByVolume},
	{Name: "held-by-clean-up", Play: heldByCleanUp},
	{Name: "still-draining", Play: stillDraining},
}

func withFinalizer(pod *corev1.Pod) { pod.Finalizers = []string{"example.com/address-in-use"} }

func heldByFinalizer(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("work")).With(withFinalizer))
	pod.AwaitNotes("work", start)
	s.Must(s.Node.Client.CoreV1().Pods(s.Namespace).EvictV1(s.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}}))
	pod.Await(scene.Ended)

	s.Await(scene.AgentUp)
	pod.Await(reports(deletionBlocked, "held by finalizer example.com/address-in-use", "never removes", "EvictionByEvictionAPI"))

	s.Await(scene.Finale)
	pod.Expect(scene.Terminating)
	pod.ExpectOneEvent(deletionBlocked)
	expectDisruptions(s, 0)
}

// Deleting the pod would give away an address that the network still holds.
func heldByNetwork(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("work")))
	pod.AwaitNotes("work", start)
	mend := breakCNI(s, teardownFails)
	pod.Delete()
	awaitKubeletEvent(s, pod, "FailedKillPod")

	s.Await(scene.AgentUp)
	pod.Await(reports(deletionBlocked, "teardown of its network", "last warning: FailedKillPod", `the address pool is unreachable". podmedic could not stop the sandbox`))

	s.Await(scene.Finale)
	pod.Expect(scene.Terminating)
	expectDisruptions(s, 0)
	mend()
	pod.Await(scene.Gone)
}

func heldByVolume(s *scene.Scene) {
	volume, release := stickyVolume(s)
	user := obedient("work").With(func(c *corev1.Container) {
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
	})
	pod := s.CreatePod(workload.NewPod("pod", user).With(func(pod *corev1.Pod) {
		pod.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: volume}}
	}))
	pod.AwaitNotes("work", start)
	pod.Delete()
	pod.Await(scene.Ended)

	s.Await(scene.AgentUp)
	pod.Await(reports(deletionBlocked, "waiting to release volume data", "does not force the deletion"))

	// The kubelet's back-off after a failed unmount is too long to wait for the pod to go.
	s.Await(scene.Finale)
	pod.Expect(scene.Terminating)
	expectDisruptions(s, 0)
	release()
}

// A process on the node that has the token's folder open keeps the kubelet from its last step.
func heldByCleanUp(s *scene.Scene) {
	_, err := s.Node.Client.CoreV1().Pods(s.Namespace).Create(s.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: "pod"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "work", Image: node.Image, Command: []string{"sleep", "3600"}}}},
	}, metav1.CreateOptions{})
	s.Must(err)
	pod := s.AwaitPods(1, anyPod)[0]
	token := pod.Await(scene.Ready).Spec.Volumes[0].Name
	path, err := s.Node.NodePath(filepath.Join("/var/lib/kubelet/pods", string(pod.UID), "volumes/kubernetes.io~projected", token))
	s.Must(err)
	folder, err := os.Open(path)
	s.Must(err)
	defer folder.Close()
	pod.DeleteWithGrace(1)
	pod.Await(scene.Ended)
	s.Await(scene.Arranged)
	pod.Expect(scene.Terminating)

	s.Await(scene.AgentUp)
	pod.Await(scene.Gone)
	s.ExpectContains("the Event", pod.AwaitEvent(deletionBlocked).Message, "has not finished its clean-up")
	expectDisruptions(s, 1)
}

func anyPod(*corev1.Pod) bool { return true }

func stillDraining(s *scene.Scene) {
	pod := s.CreatePod(workload.NewPod("pod", obedient("quick"), workload.Server("slow", workload.Forever)).Grace(hour).With(withFinalizer))
	pod.AwaitNotes("quick", start)
	pod.AwaitNotes("slow", start)
	pod.Delete()
	pod.AwaitNotes("slow", term)

	s.Await(scene.Finale)
	pod.Expect(scene.Terminating)
	s.ExpectNoAgentWrites()
}
