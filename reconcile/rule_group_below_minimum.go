package reconcile

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"
)

const causeTooFewPodsReady Cause = "TooFewPodsReady"

var groupBelowMinimumCauses = []Cause{causeTooFewPodsReady}

// groupBelowMinimum reads the Job for every live pod that has the annotation: the pod that is missing
// may be on no node at all, so a healthy one has to tell.
func groupBelowMinimum(r *ruleRun) []evidence {
	if r.options.minAvailable == 0 || r.controllerKind() != kindJob || r.deleting() || r.terminal() {
		return nil
	}
	job := r.lookups.requestOwner(r.rule.After).Job
	if job == nil || !jobActive(job) {
		return nil
	}
	if ready, succeeded := availablePods(job); ready+succeeded >= r.options.minAvailable {
		return nil
	}
	return []evidence{{diagnosis: diagnosis{cause: causeTooFewPodsReady}, started: r.clocks.track("group", r.Pod.CreationTimestamp.Time)}}
}

func availablePods(job *batchv1.Job) (ready, succeeded int32) {
	ready, succeeded = ptr.Deref(job.Status.Ready, 0), job.Status.Succeeded
	if uncounted := job.Status.UncountedTerminatedPods; uncounted != nil {
		succeeded += int32(len(uncounted.Succeeded))
	}
	return ready, succeeded
}
