package trim

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// Owner returns a pod's controller without its templates.
func Owner(owner *reconcile.Owner) *reconcile.Owner {
	trimmed := &reconcile.Owner{ReadyPods: owner.ReadyPods}
	if owner.Job != nil {
		trimmed.Job = trimJob(owner.Job)
	}
	if owner.StatefulSet != nil {
		trimmed.StatefulSet = trimStatefulSet(owner.StatefulSet)
	}
	return trimmed
}

func trimJob(job *batchv1.Job) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: meta(&job.ObjectMeta),
		Spec: batchv1.JobSpec{
			Suspend: job.Spec.Suspend, BackoffLimit: job.Spec.BackoffLimit, BackoffLimitPerIndex: job.Spec.BackoffLimitPerIndex,
			PodFailurePolicy: present(job.Spec.PodFailurePolicy),
		},
		Status: batchv1.JobStatus{
			Ready: job.Status.Ready, Succeeded: job.Status.Succeeded, Failed: job.Status.Failed, Terminating: job.Status.Terminating,
			UncountedTerminatedPods: job.Status.UncountedTerminatedPods,
			Conditions: each(job.Status.Conditions, func(c *batchv1.JobCondition) batchv1.JobCondition {
				return batchv1.JobCondition{Type: c.Type, Status: c.Status}
			}),
		},
	}
}

func trimStatefulSet(set *appsv1.StatefulSet) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		ObjectMeta: meta(&set.ObjectMeta),
		Spec: appsv1.StatefulSetSpec{
			Replicas: set.Spec.Replicas, Ordinals: set.Spec.Ordinals,
			PodManagementPolicy: set.Spec.PodManagementPolicy, UpdateStrategy: set.Spec.UpdateStrategy,
		},
		Status: appsv1.StatefulSetStatus{
			ObservedGeneration: set.Status.ObservedGeneration, ReadyReplicas: set.Status.ReadyReplicas, CurrentReplicas: set.Status.CurrentReplicas,
			CurrentRevision: set.Status.CurrentRevision, UpdateRevision: set.Status.UpdateRevision,
		},
	}
}
