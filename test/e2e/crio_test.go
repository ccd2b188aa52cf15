package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// TestRoomOnCRIO has sidecars that fill their own memory limit. On CRI-O a stand-in has only the work's share of the pod's.
func TestRoomOnCRIO(t *testing.T) {
	if !onCRIO() {
		t.Skip("needs " + node.CRIOEnv)
	}
	t.Parallel()
	scene.NewStage(t, node.Options{}).Run(t, []scene.Step{scene.AgentUp}, []scene.Scenario{
		{Name: "just-enough", Play: func(s *scene.Scene) {
			pod := endWorkBesideFullSidecar(s, "24Mi")
			pod.AwaitOutcome(corev1.PodSucceeded)
			pod.ExpectNotes("proxy", start, "holding", term, drained)
		}},
		{Name: "too-little", Play: func(s *scene.Scene) {
			pod := endWorkBesideFullSidecar(s, "16Mi")
			report := awaitDiagnosis(s, pod, because(sidecarsOutliveWork, "SidecarStillRunning", "proxy", "memory limit", "only 16 MiB"))
			pod.ExpectNotes("proxy", start, "holding")
			if made := instances(s, pod, trial, nameHolder, standIn); len(made) > 0 {
				s.Errorf("the agent made %v", made)
			}
			runAdvice(s, report)
			pod.AwaitOutcome(corev1.PodFailed) // by the sidecar's own exit code
			pod.ExpectNotes("proxy", start, "holding", term, drained)
		}},
	}...)
}

func endWorkBesideFullSidecar(s *scene.Scene, workLimit string) scene.Pod {
	limit := func(memory string) func(*corev1.Container) {
		return func(c *corev1.Container) {
			c.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)}
		}
	}
	// dd keeps its buffer while it waits for the reader, which takes only the first byte.
	const hold = "{ dd if=/dev/zero bs=60M count=1; note killed; } | { head -c 1 >/dev/null; note holding; sleep 3600; }"
	sidecar := workload.BusyServer("proxy", hold, workload.Drain(3, 143)).With(limit("64Mi"))
	job, endWork := startJob(s, withProxy(gatedWork.With(limit(workLimit)), sidecar).Linger(0))
	job.Pod().AwaitNotes("proxy", "holding")
	s.Await(scene.AgentUp)
	endWork()
	return job.Pod()
}
