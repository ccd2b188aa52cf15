package reconcile

import (
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// ownerKind is a controller's API version and kind.
type ownerKind string

const (
	kindJob         ownerKind = "batch/v1/Job"
	kindStatefulSet ownerKind = "apps/v1/StatefulSet"
)

// recreators are the controllers known to replace an evicted pod at no cost.
var recreators = []ownerKind{kindStatefulSet, "apps/v1/ReplicaSet", "apps/v1/DaemonSet", "v1/ReplicationController"}

// criticalPriority is that of system-cluster-critical, the lower of the two critical classes.
const criticalPriority = 2_000_000_000

func (p *podModel) controllerKind() ownerKind {
	controller := metav1.GetControllerOfNoCopy(p.Pod)
	if controller == nil {
		return ""
	}
	return ownerKind(controller.APIVersion + "/" + controller.Kind)
}

// planEviction gives the evidence an eviction as its remedy, or the reason why not.
func (r *ruleRun) planEviction(e *evidence) {
	switch kind := r.controllerKind(); {
	case ptr.Deref(r.Pod.Spec.Priority, 0) >= criticalPriority || strings.HasPrefix(r.Pod.Spec.PriorityClassName, "system-"):
		e.withhold(obstacle{kind: podIsCritical})
	case kind != kindJob && !slices.Contains(recreators, kind):
		e.withhold(obstacle{kind: nothingRecreatesPod})
	// The Job is read only once an eviction could follow, or be announced.
	case kind == kindJob && r.rule.Mode == ModeAct && r.awaitLookup(e.from().Add(r.rule.After)) && !survivesEviction(r.lookups.requestOwner(r.rule.After).Job):
		e.withhold(obstacle{kind: jobMayFail})
	default:
		e.remedy = &Remedy{Action: ActionEvict}
	}
}

// survivesEviction reports whether the Job has a retry to spare: it counts an evicted pod as failed.
func survivesEviction(job *batchv1.Job) bool {
	if job == nil || !jobActive(job) || job.Spec.PodFailurePolicy != nil || job.Spec.BackoffLimitPerIndex != nil {
		return false
	}
	failed := job.Status.Failed + ptr.Deref(job.Status.Terminating, 0)
	if uncounted := job.Status.UncountedTerminatedPods; uncounted != nil {
		failed += int32(len(uncounted.Failed))
	}
	return failed < ptr.Deref(job.Spec.BackoffLimit, 0)
}

func jobActive(job *batchv1.Job) bool {
	over := []batchv1.JobConditionType{batchv1.JobComplete, batchv1.JobSuccessCriteriaMet, batchv1.JobFailed, batchv1.JobFailureTarget, batchv1.JobSuspended}
	return job.DeletionTimestamp == nil && !ptr.Deref(job.Spec.Suspend, false) &&
		!slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
			return c.Status == corev1.ConditionTrue && slices.Contains(over, c.Type)
		})
}
