package e2e

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// groups are the findings about Jobs that come with no remedy.
var groups = []scene.Scenario{
	{Name: "group-below-minimum", Play: groupBelowItsMinimum},
	{Name: "group-at-minimum", Play: groupAtItsMinimum},
	{Name: "likely-sidecar", Play: likelySidecar},
}

// startRanks returns the ready pod of a Job in which one more has succeeded, and a third is not ready
// before the gate "join".
func startRanks(s *scene.Scene, minimum string) (ready scene.Pod, join func()) {
	s.Helper()
	join = s.Gate("join")
	rank := workload.Task("rank", "case $JOB_COMPLETION_INDEX in 0) exit 0;; 2) gate join;; esac; "+workload.Listen).ReadinessProbe()
	job := s.CreateJob(workload.NewPod("ranks", rank).Annotate("min-available", minimum), func(spec *batchv1.JobSpec) {
		spec.CompletionMode, spec.Completions, spec.Parallelism = new(batchv1.IndexedCompletion), new(int32(3)), new(int32(3))
	})
	for _, pod := range job.Pods(3) {
		switch pod.Latest().Annotations[batchv1.JobCompletionIndexAnnotation] {
		case "0":
			pod.Await(scene.Phase(corev1.PodSucceeded))
		case "1":
			ready = pod
			pod.Await(scene.Ready)
		default:
			pod.Await(scene.Running("rank"))
		}
	}
	return ready, join
}

func groupBelowItsMinimum(s *scene.Scene) {
	pod, join := startRanks(s, "3")
	s.Await(scene.AgentUp)
	pod.Await(reports(groupBelowMinimum, "minimum of 3", "1 running and ready", "1 completed"))
	join()
	pod.Await(scene.False(scene.Stuck))
	expectDisruptions(s, 0)
}

func groupAtItsMinimum(s *scene.Scene) {
	startRanks(s, "2")
	s.Await(scene.Finale)
	s.ExpectNoAgentWrites()
}

func likelySidecar(s *scene.Scene) {
	job := s.CreateJob(workload.NewPod("job", workload.Task("work", "exit 0"), obedient("istio-proxy")))
	pod := job.Pod()
	pod.Await(scene.Exited("work", 0), scene.Running("istio-proxy"))

	s.Await(scene.AgentUp)
	pod.Await(reports(sidecarsOutliveWork, "does not act on a guess", `podmedic.io/sidecars: "istio-proxy"`))
	pod.ExpectNotes("istio-proxy", start)

	s.Kubectl("annotate", "pod", pod.Name, "podmedic.io/sidecars=istio-proxy")
	pod.AwaitOutcome(corev1.PodSucceeded)
	job.AwaitOutcome(batchv1.JobComplete)
	pod.Await(scene.False(scene.Stuck))
}
