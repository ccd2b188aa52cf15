package e2e

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/logind"
	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/testagent"
)

// gracefulShutdown has the kubelet end the ordinary pods first, while the agent, a critical one, looks on.
const gracefulShutdown = "shutdownGracePeriod: 120s\nshutdownGracePeriodCriticalPods: 30s"

// lastUse comes when the other scenarios are over, for one that leaves the node unfit for pods.
var lastUse = scene.Step{Name: "last use of the node"}

// The work exits 0 on SIGTERM. The Job must count a failure, and so try again elsewhere.
func nodeShutdown(s *scene.Scene) {
	s.Await(lastUse)
	login, err := logind.Start(s.Context(), s.Node)
	s.Must(err)
	defer login.Close()
	s.Must(s.Node.Stop(s.Context(), node.Kubelet))
	s.Must(s.Node.Start(s.Context(), node.Kubelet))
	s.Eventually("the kubelet to delay shutdowns", login.Inhibited)

	job, _ := startJob(s, withProxy(politeWork, slowProxy).Linger(0))
	pod := job.Pod()
	pod.AwaitNotes("work", start)
	s.Must(testagent.AwaitReady(s.Context(), s.Agent))
	s.Must(login.AnnounceShutdown())
	s.Eventually("the node to be shutting down", func() bool { return shuttingDown(s) })

	pod.AwaitOutcome(corev1.PodFailed)
	job.AwaitOutcome(batchv1.JobFailed)
	pod.Expect(scene.Exited("work", 0), scene.Exited("proxy", 143), scene.True(corev1.DisruptionTarget))
	pod.ExpectNotes("proxy", stoppedOnce...)
	expectLeftToKubelet(s, pod)
}

func shuttingDown(s *scene.Scene) bool {
	s.Helper()
	object, err := s.Node.Client.CoreV1().Nodes().Get(s.Context(), node.Name, metav1.GetOptions{})
	s.Must(err)
	for _, condition := range object.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return strings.Contains(condition.Message, "shutting down")
		}
	}
	return false
}
