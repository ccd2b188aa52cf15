package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/testagent"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var killedAgentJobs = flag.Int("killed-agent-jobs", 0, "how many Jobs TestKilledAgentRate runs")

// TestKilledAgentRate measures how many Jobs end wrongly while the agent gets SIGKILL every 2 to 9 seconds.
func TestKilledAgentRate(t *testing.T) {
	if *killedAgentJobs == 0 {
		t.Skip("a measurement: ask for it with -killed-agent-jobs")
	}
	scene.NewStage(t, node.Options{}).RunInTurn(t, scene.Scenario{Name: "jobs", Play: func(s *scene.Scene) {
		const atOnce = 8
		var pods []scene.Pod
		kills, lastEnd, ended := 0, time.Now(), 0
		for ended < *killedAgentJobs && time.Since(lastEnd) < 3*time.Minute {
			for len(pods) < min(ended+atOnce, *killedAgentJobs) {
				pods = append(pods, s.CreateJob(killedAgentJob(len(pods))).Pod())
			}
			agent, err := testagent.Run(s.Context(), s.Node, testagent.ProcessOptions{})
			s.Must(err)
			time.Sleep(2*time.Second + rand.N(7*time.Second))
			s.Must(agent.Signal(syscall.SIGKILL))
			awaitExit(s, agent)
			kills++
			if now := count(pods, func(pod scene.Pod) bool { return scene.Ended.Holds(pod.Latest()) }); now > ended {
				ended, lastEnd = now, time.Now()
			}
		}
		wrong := count(pods, func(pod scene.Pod) bool {
			if endedRightly(pod) {
				return false
			}
			s.Logf("%s", pod.Story())
			return true
		})
		left := 0
		for _, pod := range pods {
			left += len(leftovers(s, pod))
		}
		s.Logf("%d of %d Jobs ended wrongly or not at all, with %d kills. %d trials and covers are left.", wrong, len(pods), kills, left)
	}})
}

// killedAgentJob alternates the restart policy and the runtime. It has no linger, which could outlast every agent.
func killedAgentJob(i int) workload.Pod {
	pod := workload.NewPod(fmt.Sprint("job-", i), proxy, workload.Task("work", fmt.Sprint("sleep ", 1+rand.N(5)))).Sidecars("proxy").Linger(0)
	if i%2 == 1 {
		pod = pod.Restart(corev1.RestartPolicyOnFailure)
	}
	if i%4 >= 2 {
		pod = pod.RuntimeClass(node.SlowRuntimeClass)
	}
	return pod
}

func endedRightly(pod scene.Pod) bool {
	noted := func(entry workload.Entry, note workload.Note) bool { return entry.Note == note }
	return scene.Phase(corev1.PodSucceeded).Holds(pod.Latest()) && slices.EqualFunc(pod.Notes("proxy"), stoppedOnce, noted) &&
		!slices.ContainsFunc(pod.History(), scene.Restarted("proxy", 1).Holds)
}

func count(pods []scene.Pod, matches func(scene.Pod) bool) int {
	n := 0
	for _, pod := range pods {
		if matches(pod) {
			n++
		}
	}
	return n
}
