package scene

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/test/internal/workload"
)

// Job follows one Job.
type Job struct {
	Name string

	scene *Scene
}

// CreateJob creates a Job of the pod in the scene's namespace, after any changes.
func (s *Scene) CreateJob(pod workload.Pod, changes ...func(*batchv1.JobSpec)) Job {
	s.Helper()
	job := pod.Job(s.Journal)
	for _, change := range changes {
		change(&job.Spec)
	}
	_, err := s.Node.Client.BatchV1().Jobs(s.Namespace).Create(s.ctx, job, metav1.CreateOptions{})
	s.Must(err)
	return Job{job.Name, s}
}

// Pods waits until the Job has had count pods, and returns all that it has had.
func (j Job) Pods(count int) []Pod {
	j.scene.Helper()
	return j.scene.AwaitPods(count, func(pod *corev1.Pod) bool { return pod.Labels[batchv1.JobNameLabel] == j.Name })
}

// Pod returns the Job's first pod.
func (j Job) Pod() Pod {
	j.scene.Helper()
	return j.Pods(1)[0]
}

// AwaitOutcome waits until the Job is Complete or Failed, fails the test if that is not what is
// wanted, and returns the condition.
func (j Job) AwaitOutcome(want batchv1.JobConditionType) batchv1.JobCondition {
	s := j.scene
	s.Helper()
	var outcome batchv1.JobCondition
	s.Eventually("Job "+j.Name+" to end", func() bool {
		job, err := s.Node.Client.BatchV1().Jobs(s.Namespace).Get(s.ctx, j.Name, metav1.GetOptions{})
		s.Must(err)
		for _, outcome = range job.Status.Conditions {
			if outcome.Status == corev1.ConditionTrue && (outcome.Type == batchv1.JobComplete || outcome.Type == batchv1.JobFailed) {
				return true
			}
		}
		return false
	})
	if outcome.Type != want {
		s.Errorf("Job %s is %s (%s), want %s", j.Name, outcome.Type, outcome.Message, want)
	}
	return outcome
}
