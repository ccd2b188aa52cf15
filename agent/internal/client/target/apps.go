package target

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/agent/internal/client/internal/paged"
	"github.com/podmedic/podmedic/agent/internal/client/internal/phrase"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causePaused           reconcile.Cause = "Paused"
	causeProgressDeadline reconcile.Cause = "ProgressDeadlineExceeded"
	causeNoMatchingNode   reconcile.Cause = "NoMatchingNode"
)

func (r *reader) deployment(ctx context.Context) error {
	d, err := r.clients.Apps.Deployments(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	owned := sets.New[types.UID]()
	setsErr := paged.Each(ctx, r.clients.Apps.ReplicaSets(r.Namespace).List, selecting(d.Spec.Selector), func(set *appsv1.ReplicaSet) {
		if metav1.IsControlledBy(set, d) {
			owned.Insert(set.UID)
		}
	})
	if setsErr != nil {
		r.noteUnread("Every pod that matches its selector is taken for its own", "list replicasets", setsErr)
	}
	if err := r.readPods(ctx, r.Namespace, selecting(d.Spec.Selector), func(pod *corev1.Pod) bool {
		controller := metav1.GetControllerOfNoCopy(pod)
		return setsErr != nil || (controller != nil && owned.Has(controller.UID))
	}); err != nil {
		return err
	}

	wanted := ptr.Deref(d.Spec.Replicas, 1)
	r.sayReplicas(d, d.Status.ObservedGeneration, wanted, d.Status.ReadyReplicas, d.Status.UpdatedReplicas)
	if d.Spec.Paused && d.Status.UpdatedReplicas < wanted {
		r.find(workload(ruleRolloutStalled, causePaused), "The Deployment is paused, so no pod gets its current template.",
			"To let the rollout go on, run:", text.CommandLine("kubectl", "rollout", "resume", "deployment", "-n", r.Namespace, r.Name))
	}
	for _, c := range d.Status.Conditions {
		switch {
		// The first is copied from a ReplicaSet. The second says that a ReplicaSet itself was refused.
		case c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == reasonFailedCreate:
			r.findRefusal(r.Ref, "a pod", c.Message)
		case c.Type == appsv1.DeploymentProgressing && c.Reason == "ReplicaSetCreateError":
			r.findRefusal(r.Ref, "a ReplicaSet", c.Message)
		}
	}
	for _, c := range d.Status.Conditions {
		if c.Type == appsv1.DeploymentProgressing && c.Reason == string(causeProgressDeadline) && len(r.Findings) == 0 {
			r.find(workload(ruleRolloutStalled, causeProgressDeadline), text.Sentences("The rollout has made no progress within its deadline.", says(c.Message)),
				"Cure what holds its pods. Or, if an earlier revision worked, go back to that:",
				text.CommandLine("kubectl", "rollout", "undo", "deployment", "-n", r.Namespace, r.Name))
		}
	}
	if len(r.Findings) == 0 {
		r.findSilence(r.Ref, d, wanted)
	}
	return nil
}

func (r *reader) replicaSet(ctx context.Context) error {
	set, err := r.clients.Apps.ReplicaSets(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err == nil {
		err = r.readPodsOf(ctx, set, set.Spec.Selector)
	}
	if err != nil {
		return err
	}
	wanted := ptr.Deref(set.Spec.Replicas, 1)
	r.sayReplicas(set, set.Status.ObservedGeneration, wanted, set.Status.ReadyReplicas, wanted)
	for _, c := range set.Status.Conditions {
		if c.Type == appsv1.ReplicaSetReplicaFailure && c.Status == corev1.ConditionTrue && c.Reason == reasonFailedCreate {
			r.findRefusal(r.Ref, "a pod", c.Message)
			return nil
		}
	}
	r.findSilence(r.Ref, set, wanted)
	return nil
}

func (r *reader) statefulSet(ctx context.Context) error {
	set, err := r.clients.Apps.StatefulSets(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err == nil {
		err = r.readPodsOf(ctx, set, set.Spec.Selector)
	}
	if err != nil {
		return err
	}
	wanted, strategy := ptr.Deref(set.Spec.Replicas, 1), set.Spec.UpdateStrategy
	r.sayReplicas(set, set.Status.ObservedGeneration, wanted, set.Status.ReadyReplicas, set.Status.UpdatedReplicas)
	switch outdated := set.Status.UpdatedReplicas < set.Status.Replicas; {
	case outdated && strategy.Type == appsv1.OnDeleteStatefulSetStrategyType:
		r.sayOnDelete()
	case outdated && strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0:
		r.say("Its partition keeps the first %s on the old template.", phrase.Count(int(*strategy.RollingUpdate.Partition), "pod"))
	}
	if set.Status.ReadyReplicas < set.Status.Replicas && set.Status.Replicas < wanted && set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement {
		r.say("It creates the next pod only when those before it are Ready.")
	}
	if !r.findShortfall(ctx, r.Ref, set, wanted) {
		r.findSilence(r.Ref, set, wanted)
	}
	return nil
}

func (r *reader) daemonSet(ctx context.Context) error {
	set, err := r.clients.Apps.DaemonSets(r.Namespace).Get(ctx, r.Name, metav1.GetOptions{})
	if err == nil {
		err = r.readPodsOf(ctx, set, set.Spec.Selector)
	}
	if err != nil {
		return err
	}
	wanted := set.Status.DesiredNumberScheduled
	r.sayReplicas(set, set.Status.ObservedGeneration, wanted, set.Status.NumberReady, set.Status.UpdatedNumberScheduled)
	if set.Status.UpdatedNumberScheduled < set.Status.CurrentNumberScheduled && set.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType {
		r.sayOnDelete()
	}
	switch counted := set.Status.ObservedGeneration >= set.Generation; {
	case counted && wanted == 0 && set.DeletionTimestamp == nil:
		r.find(workload(rulePodsNotCreated, causeNoMatchingNode), "No node matches the DaemonSet's node selector, affinity and tolerations.",
			"Correct those, or label a node. To see them, run:", r.kubectl("get", "-o", "yaml"))
	case r.findShortfall(ctx, r.Ref, set, max(wanted, 1)):
	case counted:
		r.findSilence(r.Ref, set, wanted)
	case set.Status.ObservedGeneration == 0 && r.now.Sub(set.CreationTimestamp.Time) >= controllerTime:
		r.findSilentController(rulePodsNotCreated, "No controller has taken the DaemonSet up.")
	}
	return nil
}

func (r *reader) sayReplicas(object metav1.Object, observed int64, wanted, ready, updated int32) {
	switch {
	case wanted == 0:
		r.say("It wants no pod.")
	case updated < wanted:
		r.say("It wants %s: %d Ready, %d up to date.", phrase.Count(int(wanted), "pod"), ready, updated)
	default:
		r.say("It wants %s: %d Ready.", phrase.Count(int(wanted), "pod"), ready)
	}
	if observed < object.GetGeneration() && object.GetDeletionTimestamp() == nil {
		r.say("Its controller has not yet seen its last change.")
	}
	r.findDeletion(object)
}

func (r *reader) sayOnDelete() {
	r.say("Its update strategy is OnDelete, so a pod gets the current template only when it is deleted.")
}
