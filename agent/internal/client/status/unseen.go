package status

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/agent/internal/owner"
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
	owners  *lookup[*reconcile.Owner]
}

func newUnseen(clients Clients, now time.Time) *unseen {
	return &unseen{
		clients: clients,
		now:     now,
		nodes:   newLookup[corev1.ConditionStatus](maxNodes),
		owners:  newLookup[*reconcile.Owner](maxOwners),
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

	report := reconcile.Report{Rule: NodeDown, Concerns: reconcile.Concerns{Finalizers: pod.Finalizers}}
	switch {
	case ready == nodeGone:
		report.Cause, report.Message = "NodeGone", fmt.Sprintf("Node %s no longer exists, so no kubelet will finish the deletion.", node)
		report.NextStep = "Wait: the pod garbage collector should remove the pod within a minute or two."
	case ready == corev1.ConditionUnknown:
		report.Cause, report.Message = "NodeUnreachable", fmt.Sprintf("Node %s has stopped reporting, so no kubelet confirms that the pod has stopped.", node)
		report.NextStep = "Bring the node back. Or, once it is surely off, run: "
		report.Command = fmt.Sprintf("kubectl taint node %s %s=nodeshutdown:NoExecute", node, corev1.TaintNodeOutOfService)
	case ready == corev1.ConditionFalse && u.now.After(pod.DeletionTimestamp.Time):
		// This kubelet still reports, so it had until the deadline.
		report.Cause, report.Message = "NodeNotReady", fmt.Sprintf("Node %s is NotReady, and the pod's grace period is over.", node)
		report.NextStep, report.Command = "To see why the node is NotReady, run: ", "kubectl describe node "+node
	default:
		return nil
	}
	if len(pod.Finalizers) > 0 {
		report.Message += " The pod also has these finalizers: " + strings.Join(pod.Finalizers, ", ") + "."
	}
	report.NextStep += report.Command
	report.Message += " " + report.NextStep

	requested := pod.DeletionTimestamp.Time
	if grace := pod.DeletionGracePeriodSeconds; grace != nil {
		requested = requested.Add(-time.Duration(*grace) * time.Second)
	}
	return []finding{{report, metav1.NewTime(requested)}}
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

// unscheduledPolicy lists a blocked rollout at once. A Job below its minimum is left to the agents of the pods that run.
var unscheduledPolicy = reconcile.Policy{Rules: map[reconcile.Rule]reconcile.RulePolicy{
	reconcile.RolloutBlocked:    {After: &metav1.Duration{}},
	reconcile.GroupBelowMinimum: {Mode: reconcile.ModeDisabled},
}}

// unscheduled judges a pod that has no node, and so no agent, from the API alone.
func (u *unseen) unscheduled(ctx context.Context, pod *corev1.Pod) []finding {
	if pod.Spec.NodeName != "" {
		return nil
	}
	in := reconcile.Input{
		Now: u.now, Pod: pod, Policy: unscheduledPolicy, FromTimestamps: true,
		Runtime: reconcile.RuntimePod{Unreadable: reconcile.UnreadableNoAccess},
	}
	// A lookup that fails becomes a warning, so there is no error.
	decision, _ := reconcile.Settle(&in, func(needs reconcile.Needs) error {
		if controller := metav1.GetControllerOfNoCopy(pod); needs.Owner > 0 {
			in.Lookups.Owner = u.owners.get(pod.Namespace, string(controller.UID), func() (*reconcile.Owner, error) {
				return owner.Clients{Core: u.clients.Core, Apps: u.clients.Apps, Batch: u.clients.Batch}.Read(ctx, pod.Namespace, controller)
			})
		}
		return nil
	})
	var findings []finding
	for _, f := range decision.Findings {
		if !f.DueAt.After(u.now) {
			findings = append(findings, finding{f.Report(u.now), metav1.NewTime(f.Since)})
		}
	}
	return findings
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
