package reconcile

import (
	"slices"
	"strings"
	"time"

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

func (p *podView) controllerKind() ownerKind {
	controller := metav1.GetControllerOfNoCopy(p.Pod)
	if controller == nil {
		return ""
	}
	return ownerKind(controller.APIVersion + "/" + controller.Kind)
}

// owner returns the pod's controller, read often enough for evidence that must hold for after.
func (p *podView) owner(after time.Duration) Owner {
	p.need(&p.out.Needs.Owner, min(max(after/5, 5*time.Second), time.Minute))
	return ptr.Deref(p.Lookups.Owner, Owner{})
}

// planEviction gives the evidence an eviction as its remedy, or the reason why not.
func (p *podView) planEviction(e *evidence, rule RuleInfo) {
	switch kind := p.controllerKind(); {
	case ptr.Deref(p.Pod.Spec.Priority, 0) >= criticalPriority || strings.HasPrefix(p.Pod.Spec.PriorityClassName, "system-"):
		e.obstacle = "podmedic never evicts a critical pod."
	case kind != kindJob && !slices.Contains(recreators, kind):
		e.obstacle = "podmedic does not evict it, because no controller is known to re-create it."
	// The Job is read only once an eviction could follow.
	case kind == kindJob && rule.Mode == ModeAct && p.reached(e.from().Add(rule.After)) && !p.jobSurvivesEviction(rule):
		e.obstacle = "podmedic does not evict it, because its Job may fail rather than re-create it."
	default:
		e.remedy = &Remedy{Action: ActionEvict, Step: "evict the pod"}
	}
}

// jobSurvivesEviction reports whether the Job has a retry to spare: it counts an evicted pod as failed.
func (p *podView) jobSurvivesEviction(rule RuleInfo) bool {
	job := p.owner(rule.After).Job
	if job == nil || !jobActive(job) || job.Spec.PodFailurePolicy != nil || job.Spec.BackoffLimitPerIndex != nil {
		return false
	}
	failed := job.Status.Failed + ptr.Deref(job.Status.Terminating, 0)
	if uncounted := job.Status.UncountedTerminatedPods; uncounted != nil {
		failed += int32(len(uncounted.Failed))
	}
	return failed < ptr.Deref(job.Spec.BackoffLimit, 0)
}
