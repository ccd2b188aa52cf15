package reconcile

import (
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// groupBelowMinimum reads the Job for every live pod that has the annotation: the member that is missing
// may be on no node at all, so a healthy one has to tell.
func groupBelowMinimum(p *podView, rule RuleInfo) []evidence {
	if p.wishes.minAvailable == 0 || p.controllerKind() != kindJob || p.deleting() || p.terminal() {
		return nil
	}
	job := p.owner(rule.After).Job
	if job == nil || !jobActive(job) {
		return nil
	}
	ready, succeeded := ptr.Deref(job.Status.Ready, 0), job.Status.Succeeded
	if uncounted := job.Status.UncountedTerminatedPods; uncounted != nil {
		succeeded += int32(len(uncounted.Succeeded))
	}
	if ready+succeeded >= p.wishes.minAvailable {
		return nil
	}
	return []evidence{{
		started: p.since("group", p.Pod.CreationTimestamp.Time),
		facts: fmt.Sprintf("Job %s needs a minimum of %d pods, but has %d running and ready, and %d completed.",
			job.Name, p.wishes.minAvailable, ready, succeeded),
		advice: "Find the pods that are Pending or not Ready: kubectl get pods -l batch.kubernetes.io/job-name=" + job.Name,
	}}
}

func jobActive(job *batchv1.Job) bool {
	over := []batchv1.JobConditionType{batchv1.JobComplete, batchv1.JobSuccessCriteriaMet, batchv1.JobFailed, batchv1.JobFailureTarget, batchv1.JobSuspended}
	return job.DeletionTimestamp == nil && !ptr.Deref(job.Spec.Suspend, false) &&
		!slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Status == corev1.ConditionTrue && slices.Contains(over, c.Type)
		})
}
