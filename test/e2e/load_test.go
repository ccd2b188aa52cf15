package e2e

import (
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// load holds the two cases in which writing the phase, instead of placing a stand-in, fails Jobs.
var load = []scene.Scenario{
	{Name: "burst", Play: burst},
	{Name: "full-node", Play: fullNode},
}

// Jobs end together, while their probes keep the kubelet writing statuses.
func burst(s *scene.Scene) {
	const count = 10
	// Each answered probe closes the port for long enough to fail the next.
	flap := fmt.Sprintf("gate flap; while :; do nc -l -p %d </dev/null; sleep 1.2; done", workload.ProbePort)
	flapping := workload.BusyServer("proxy", flap, workload.Drain(2, 143)).PreStop("").ReadinessProbe()
	startFlapping, endWork := s.Gate("flap"), s.Gate("work")
	var jobs []scene.Job
	for i := range count {
		jobs = append(jobs, s.CreateJob(workload.NewPod(fmt.Sprint("job-", i), gatedWork, flapping).Sidecars("proxy")))
	}
	for _, job := range jobs {
		job.Pod().Await(scene.Running("work"), scene.Running("proxy"))
	}

	s.Await(scene.AgentUp)
	startFlapping()
	for _, job := range jobs {
		pod := job.Pod()
		s.Eventually(pod.Name+" to flap", func() bool { return changes(pod, scene.Ready) >= 3 })
	}
	endWork()
	for _, job := range jobs {
		awaitFinished(s, job)
	}
}

// changes counts how often the pod has entered or left the state.
func changes(pod scene.Pod, state scene.State) int {
	count := 0
	versions := pod.History()
	for i := 1; i < len(versions); i++ {
		if state.Holds(versions[i]) != state.Holds(versions[i-1]) {
			count++
		}
	}
	return count
}

// One pod fits at a time. If its place were given away while it drains, the next would fail with OutOfcpu.
func fullNode(s *scene.Scene) {
	const count = 4
	object, err := s.Node.Client.CoreV1().Nodes().Get(s.Context(), node.Name, metav1.GetOptions{})
	s.Must(err)
	most := resource.NewMilliQuantity(object.Status.Allocatable.Cpu().MilliValue()*3/4, resource.DecimalSI)
	large := work.With(func(c *corev1.Container) { c.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: *most} })
	// The proxy starts first, so that its handler is in place when the work ends.
	job := s.CreateJob(withProxy(workload.Server("proxy", workload.Drain(5, 143)), large), func(spec *batchv1.JobSpec) {
		spec.Completions, spec.Parallelism = new(int32(count)), new(int32(count))
	})
	pods := job.Pods(count)
	s.AwaitPods(1, func(pod *corev1.Pod) bool { return scene.Exited("work", 0).Holds(scene.Version{Pod: pod}) })

	s.Await(scene.Arranged)
	if scheduled := s.AwaitPods(1, func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }); len(scheduled) != 1 {
		s.Errorf("%d pods were scheduled without the agent, want 1", len(scheduled))
	}

	s.Await(scene.AgentUp)
	job.AwaitOutcome(batchv1.JobComplete)
	for _, pod := range pods {
		pod.AwaitOutcome(corev1.PodSucceeded)
		pod.ExpectNotes("proxy", start, term, drained)
	}
}
