package status

import (
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// NodeDown stands in the place of a rule for a pod that is Terminating on a node that is down or
// gone. It is not one of the agent's rules, because no agent runs there.
const NodeDown reconcile.Rule = "NodeDown"

// unseen finds the stuck pods that no agent can see. It reads a node or a StatefulSet only for a
// pod that is already suspect.
type unseen struct {
	clients Clients
	now     time.Time
	nodes   *lookup[corev1.ConditionStatus]
	owners  *lookup[*appsv1.StatefulSet]
}

func newUnseen(clients Clients, now time.Time) *unseen {
	return &unseen{
		clients: clients,
		now:     now,
		nodes:   newLookup[corev1.ConditionStatus](maxNodes),
		owners:  newLookup[*appsv1.StatefulSet](maxOwners),
	}
}

const (
	maxNodes = 10000
	// Pods are listed by name, so those of one StatefulSet come close together.
	maxOwners = 16

	// nodeGone takes the place of the Ready condition's status for a node that does not exist.
	nodeGone corev1.ConditionStatus = "Gone"
)

func (u *unseen) onLostNode(ctx context.Context, pod *corev1.Pod) []finding {
	node := pod.Spec.NodeName
	if pod.DeletionTimestamp == nil || node == "" {
		return nil
	}
	ready := u.nodes.get("", node, func() (corev1.ConditionStatus, error) { return u.readiness(ctx, node) })

	var message string
	switch {
	case ready == nodeGone:
		message = fmt.Sprintf("node %s no longer exists, so no kubelet will finish the deletion. "+
			"The pod garbage collector should remove the pod within a minute or two.", node)
	case ready == corev1.ConditionUnknown:
		message = fmt.Sprintf("node %s has stopped reporting, so no kubelet confirms that the pod has stopped. "+
			"Bring the node back or, once it is surely off, taint it %s:NoExecute.", node, corev1.TaintNodeOutOfService)
	case ready == corev1.ConditionFalse && u.now.After(pod.DeletionTimestamp.Time):
		// This kubelet still reports, so it had until the deadline.
		message = fmt.Sprintf("node %s is NotReady and the pod's grace period is over. "+
			"See \"kubectl describe node %s\" for the cause.", node, node)
	default:
		return nil
	}
	if len(pod.Finalizers) > 0 {
		message += " Finalizers also hold the pod: " + strings.Join(pod.Finalizers, ", ") + "."
	}

	requested := pod.DeletionTimestamp.Time
	if grace := pod.DeletionGracePeriodSeconds; grace != nil {
		requested = requested.Add(-time.Duration(*grace) * time.Second)
	}
	return []finding{{NodeDown, metav1.NewTime(requested), []string{string(NodeDown) + ": " + message}}}
}

func (u *unseen) readiness(ctx context.Context, name string) (corev1.ConditionStatus, error) {
	node, err := u.clients.Core.Nodes().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nodeGone, nil
	}
	if err != nil {
		return "", err
	}
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady {
			return c.Status, nil
		}
	}
	return corev1.ConditionUnknown, nil
}

func (u *unseen) blocksRollout(ctx context.Context, pod *corev1.Pod) []finding {
	owner := metav1.GetControllerOfNoCopy(pod)
	if pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil ||
		owner == nil || owner.Kind != "StatefulSet" || owner.APIVersion != appsv1.SchemeGroupVersion.String() {
		return nil
	}
	set := u.owners.get(pod.Namespace, owner.Name, func() (*appsv1.StatefulSet, error) {
		set, err := u.clients.Apps.StatefulSets(pod.Namespace).Get(ctx, owner.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return nil, nil
		}
		return set, err
	})
	if set == nil || set.UID != owner.UID || !reconcile.RolloutWaitsOn(set, pod) {
		return nil
	}

	message := fmt.Sprintf("%s: the rollout of StatefulSet %s waits on this pod, which is outdated and was never scheduled. "+
		"Delete the pod to have it made from the current template; podManagementPolicy: Parallel is the lasting cure.",
		reconcile.RolloutBlocked, set.Name)
	if scheduled := condition(pod, corev1.PodScheduled); scheduled.Message != "" {
		message += " The scheduler says: " + scheduled.Message
	}
	return []finding{{reconcile.RolloutBlocked, pod.CreationTimestamp, []string{message}}}
}

func (u *unseen) warnings() []string {
	var warnings []string
	if err := u.nodes.firstErr; err != nil {
		warnings = append(warnings, text.Printable("pods that are Terminating on a node that is down may be missing: "+err.Error()))
	}
	if err := u.owners.firstErr; err != nil {
		warnings = append(warnings, text.Printable("unscheduled pods that block a rollout may be missing: "+err.Error()))
	}
	return warnings
}
