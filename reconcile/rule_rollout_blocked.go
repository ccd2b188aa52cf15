package reconcile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// suspectAfter is how long a pod is not Ready before its StatefulSet is worth a request.
const suspectAfter = 30 * time.Second

func rolloutBlocked(p *podView, rule RuleInfo) []evidence {
	if p.controllerKind() != kindStatefulSet || p.conditionTrue(corev1.PodReady) || p.deleting() || p.terminal() {
		return nil
	}
	unready := p.since("unready", p.condition(corev1.PodReady).LastTransitionTime.Time)
	if !p.worthLookup(rule.Rule, unready.Add(min(rule.After, suspectAfter))) {
		return nil
	}
	owner := p.owner(rule.After)
	set := owner.StatefulSet
	if set == nil || !RolloutWaitsOn(set, p.Pod) || waitsOnEarlierPod(owner, p.Pod) {
		return nil
	}
	e := evidence{
		started: p.since("outdated/"+set.Status.UpdateRevision, unready),
		facts: fmt.Sprintf("StatefulSet %s is rolling out revision %s, but waits for this pod of revision %s to be Ready before it replaces it.",
			set.Name, quote(set.Status.UpdateRevision), quote(p.Pod.Labels[appsv1.StatefulSetRevisionLabel])),
		advice: "Delete the pod, and it comes back on the new revision. The lasting cure is podManagementPolicy: Parallel.",
	}
	if slices.ContainsFunc(p.members, func(m member) bool { return p.broken(m, e.started) }) {
		p.planEviction(&e, rule)
	} else {
		e.obstacle = "podmedic does not evict it, because no container waits or keeps restarting: it may be recovering."
	}
	return []evidence{e}
}

// RolloutWaitsOn reports whether the StatefulSet cannot roll on while the pod is not Ready, and would
// re-create it from another revision if it were deleted.
func RolloutWaitsOn(set *appsv1.StatefulSet, pod *corev1.Pod) bool {
	revision, strategy := pod.Labels[appsv1.StatefulSetRevisionLabel], set.Spec.UpdateStrategy
	index, ok := replicaIndex(set, pod.Name)
	if !ok || set.DeletionTimestamp != nil || set.Status.ObservedGeneration < set.Generation ||
		set.Spec.PodManagementPolicy == appsv1.ParallelPodManagement || strategy.Type != appsv1.RollingUpdateStatefulSetStrategyType ||
		revision == "" || set.Status.UpdateRevision == "" || revision == set.Status.UpdateRevision {
		return false
	}
	if strategy.RollingUpdate != nil {
		return index >= int(ptr.Deref(strategy.RollingUpdate.Partition, 0))
	}
	// Without a rollingUpdate section, the controller re-creates from the current revision every pod
	// whose index is below the number of pods still on it. That number will not count this one.
	return revision != set.Status.CurrentRevision || index >= int(set.Status.CurrentReplicas)-1
}

// replicaIndex returns the pod's place among the replicas that the set wants, counted from 0.
func replicaIndex(set *appsv1.StatefulSet, podName string) (int, bool) {
	ordinal, err := strconv.Atoi(strings.TrimPrefix(podName, set.Name+"-"))
	if set.Spec.Ordinals != nil {
		ordinal -= int(set.Spec.Ordinals.Start)
	}
	return ordinal, err == nil && ordinal >= 0 && ordinal < int(ptr.Deref(set.Spec.Replicas, 1))
}

// waitsOnEarlierPod reports whether the controller stops at a pod before this one. It would then not
// even re-create this one.
func waitsOnEarlierPod(owner Owner, pod *corev1.Pod) bool {
	set := owner.StatefulSet
	if set.Status.ReadyReplicas+1 >= ptr.Deref(set.Spec.Replicas, 1) {
		return false
	}
	index, _ := replicaIndex(set, pod.Name)
	return index > len(filter(owner.ReadyPods, func(name string) bool {
		other, ok := replicaIndex(set, name)
		return ok && other < index
	}))
}

// broken reports whether the container waits or keeps restarting, as opposed to being slow.
func (p *podView) broken(m member, since time.Time) bool {
	const restarts = 2
	state := m.status.State
	switch {
	case m.role == RoleEphemeral:
		return false
	case state.Waiting != nil:
		// A container also waits while another is slow to initialize or to get through its hook.
		queued := state.Waiting.Reason == "PodInitializing" || state.Waiting.Reason == "ContainerCreating"
		return !queued || p.Runtime.Stopped()
	case state.Terminated != nil:
		return m.status.RestartCount >= restarts && p.restartsAfter(m, state.Terminated.ExitCode)
	}
	return m.status.RestartCount >= restarts && p.since("instance/"+string(m.apiID()), m.newest().StartedAt).After(since)
}
