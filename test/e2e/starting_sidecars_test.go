package e2e

import (
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// lateReport is how long the agent keeps silent about what may be merely slow.
const lateReport = 150 * time.Second

// startingSidecars are still the kubelet's when the work ends.
var startingSidecars = []scene.Scenario{
	{Name: "short-work", Play: shortWork},
	{Name: "sidecar-still-pulling", Play: sidecarStillPulling},
	{Name: "sidecar-in-poststart", Play: sidecarStartsAtGate(proxy.PostStart("gate start"))},
	{Name: "sidecar-in-startup-probe", Play: sidecarStartsAtGate(
		workload.BusyServer("proxy", "gate start; "+workload.Listen, workload.Drain(2, 143)).PreStop("").StartupProbe())},
	{Name: "sidecar-pulls-for-ever", Play: sidecarPullsForEver},
}

// The slow runtime makes sure that the work is over before the kubelet has created every sidecar.
func shortWork(s *scene.Scene) {
	// While it has other pods to see to, the agent would be too late to do harm.
	s.Await(calm)
	sidecars := []string{"a", "b", "c"}
	var jobs []scene.Job
	for i := range 2 {
		spec := workload.NewPod(fmt.Sprint("job-", i), work, obedient("a"), obedient("b"), obedient("c")).Annotate("main", "work").
			Restart(corev1.RestartPolicyOnFailure).RuntimeClass(node.SlowRuntimeClass).Linger(0)
		jobs = append(jobs, s.CreateJob(spec, func(spec *batchv1.JobSpec) { spec.BackoffLimit = new(int32(1)) }))
	}
	for _, job := range jobs {
		job.AwaitOutcome(batchv1.JobComplete)
		for _, sidecar := range sidecars {
			job.Pod().ExpectNever(scene.Restarted(sidecar, 1))
			job.Pod().ExpectNotes(sidecar, start, term)
		}
	}
}

// startPullingSidecar returns once the work is over, and the kubelet is pulling the sidecar's image.
func startPullingSidecar(s *scene.Scene) (scene.Job, *node.HeldImage) {
	s.Helper()
	image := s.Node.HeldImage()
	job := s.CreateJob(withProxy(work, proxy.Image(image.Name)).Linger(0))
	job.Pod().AwaitNotes("work", start)
	s.Eventually("the pull to begin", image.PullBegun)
	return job, image
}

func sidecarStillPulling(s *scene.Scene) {
	job, image := startPullingSidecar(s)
	s.Await(scene.AgentUp)
	awaitAgentsTurn(s)
	expectNoStandIn(s, job.Pod())

	image.Release()
	awaitFinished(s, job)
	job.Pod().ExpectNever(scene.Restarted("proxy", 1))
}

func sidecarStartsAtGate(sidecar workload.Container) func(*scene.Scene) {
	return func(s *scene.Scene) {
		letStart := s.Gate("start")
		job := s.CreateJob(withProxy(work, sidecar).Linger(0))
		job.Pod().AwaitNotes("proxy", start)
		s.Await(scene.AgentUp)
		awaitAgentsTurn(s)
		expectNoStandIn(s, job.Pod())
		job.Pod().ExpectNotes("proxy", start)

		letStart()
		awaitFinished(s, job)
	}
}

func sidecarPullsForEver(s *scene.Scene) {
	job, image := startPullingSidecar(s)
	awaitLateReport(s, job.Pod(), reports(sidecarsOutliveWork, "proxy"))
	image.Release()
	awaitFinished(s, job)
}

// awaitLateReport expects the report no sooner than lateReport after the container "work" started.
func awaitLateReport(s *scene.Scene, pod scene.Pod, report scene.State) {
	s.Helper()
	// The other scenarios need not wait for it.
	s.Await(scene.Finale)
	pod.Await(report)
	history := pod.History()
	first := history[slices.IndexFunc(history, report.Holds)]
	if waited := first.SeenAt.Sub(pod.AwaitNotes("work", start)); waited < lateReport {
		s.Errorf("pod %s was reported after %s, want at least %s", pod.Name, waited, lateReport)
	}
}
