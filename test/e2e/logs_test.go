package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/testagent"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// smallLogs has the kubelet rotate the log of logRotatesDuringDrain, and no other.
const smallLogs = "containerLogMaxSize: 1Mi"

func logRotatesDuringDrain(s *scene.Scene) {
	endDrain := s.Gate("drain")
	talker := workload.Server("proxy", "yes "+strings.Repeat("x", 999)+" | head -n 1200; gate drain; "+workload.Drain(0, 143))
	job, endWork := startJob(s, withProxy(gatedWork, talker).Grace(hour))
	pod := job.Pod()
	s.Await(scene.AgentUp)
	endWork()

	log := filepath.Join(s.Node.PodLogDir(), fmt.Sprintf("%s_%s_%s", s.Namespace, pod.Name, pod.UID), "proxy", "0.log")
	s.Eventually("the kubelet to rotate the sidecar's log", func() bool {
		rotated, _ := filepath.Glob(log + ".*") // The pattern is well formed.
		_, err := os.Stat(log)
		return len(rotated) > 0 && err == nil
	})
	endDrain()
	pod.AwaitOutcome(corev1.PodSucceeded)
	pod.ExpectNotes("proxy", start, term, drained)

	s.Await(scene.Finale)
	shown := pod.Logs("proxy")
	s.ExpectContains("the end of the sidecar's log", shown[max(0, len(shown)-500):], "drained\n")
}

// The agent sees an empty folder in place of the pods' logs, as when the kubelet keeps them elsewhere.
func logFolderUnreachable(s *scene.Scene) {
	job, endWork := startJob(s, withProxy(gatedWork, proxy).Linger(0))
	hideLogs := []string{"unshare", "--mount", "--propagation=slave", "sh", "-c", `mount -t tmpfs none /var/log/pods && exec "$@"`, "sh"}
	withAgent(s, testagent.ProcessOptions{Wrapper: hideLogs}, func(agent *testagent.Process) {
		endWork()
		awaitFinished(s, job)
		if metrics := fetch(s, agent, "/metrics"); !oneLogLost.MatchString(metrics) {
			s.Fatalf("/metrics lacks %s", oneLogLost)
		}
		warning := job.Pod().AwaitEvent("SidecarLogLost")
		s.ExpectContains("the Event's type", warning.Type, corev1.EventTypeWarning)
		s.ExpectContains("the Event", warning.Message, "proxy", "/var/log/pods")
		logs, err := agent.Logs(s.Context())
		s.Must(err)
		s.ExpectContains("the agent's log", logs, "/var/log/pods/"+s.Namespace)
	})
}

var oneLogLost = regexp.MustCompile(`(?m)^podmedic_sidecar_logs_lost_total 1$`)
