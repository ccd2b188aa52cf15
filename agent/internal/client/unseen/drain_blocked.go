package unseen

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causeBudgetAllowsNoDisruption reconcile.Cause = "BudgetAllowsNoDisruption"
	causeBudgetsOverlap           reconcile.Cause = "BudgetsOverlap"
)

// replacementTime is how long a healthy drain may wait for the pod that it has just evicted to be Ready elsewhere.
const replacementTime = 2 * time.Minute

// budget is what is kept of a PodDisruptionBudget.
type budget struct {
	name     string
	selector labels.Selector
	created  time.Time
	// unreadyMayGo is unhealthyPodEvictionPolicy: AlwaysAllow.
	unreadyMayGo bool
	// outdated says that the status is that of an earlier spec.
	outdated bool
	status   policyv1.PodDisruptionBudgetStatus
}

func keepBudget(kept map[string][]budget, b *policyv1.PodDisruptionBudget) {
	// The Eviction API too passes over a selector that it cannot parse.
	if selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector); err == nil {
		kept[b.Namespace] = append(kept[b.Namespace], budget{
			name: b.Name, selector: selector, created: b.CreationTimestamp.Time, status: b.Status, outdated: b.Status.ObservedGeneration < b.Generation,
			unreadyMayGo: ptr.Deref(b.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow,
		})
	}
}

func (b budget) verdict() metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(b.status.Conditions, policyv1.DisruptionAllowedCondition), metav1.Condition{})
}

func (b budget) syncFailed() bool { return b.verdict().Reason == policyv1.SyncFailedReason }

// refuses follows the Eviction API (pkg/registry/core/pod/storage/eviction.go). That also refuses while the
// status is outdated, which is over in a moment unless the controller fails.
func (b budget) refuses(pod *corev1.Pod) bool {
	met := b.status.DesiredHealthy > 0 && b.status.CurrentHealthy >= b.status.DesiredHealthy
	if !ready(pod) && (b.unreadyMayGo || met) {
		return false
	}
	return b.syncFailed() || (!b.outdated && b.status.DisruptionsAllowed <= 0)
}

// drainNeedsBudget reports whether a drain evicts the pod, and its eviction is checked against budgets.
func drainNeedsBudget(pod *corev1.Pod) bool {
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	controller := metav1.GetControllerOfNoCopy(pod)
	return pod.Spec.NodeName != "" && pod.DeletionTimestamp == nil && pod.Status.Phase == corev1.PodRunning &&
		!static && (controller == nil || controller.Kind != "DaemonSet")
}

// drainBlocked looks at the budgets first, since more users may read those than nodes.
func (f *Finder) drainBlocked(ctx context.Context, pod *corev1.Pod) []Finding {
	if !drainNeedsBudget(pod) {
		return nil
	}
	all, err := read(ctx, f.scope.Cache, &f.budgets, f.clients.Policy.PodDisruptionBudgets(f.scope.Namespace), keepBudget)
	f.gaps.note(checkDrains, "list poddisruptionbudgets", err)
	var budgets []budget
	for _, b := range all[pod.Namespace] {
		if b.selector.Matches(labels.Set(pod.Labels)) {
			budgets = append(budgets, b)
		}
	}
	if len(budgets) == 0 || (len(budgets) == 1 && !budgets[0].refuses(pod)) {
		return nil
	}
	n := f.node(ctx, pod.Spec.NodeName, checkDrains)
	if n.drainSign == "" {
		return nil
	}
	found := Finding{Report: describeDrain(pod, n, budgets), Since: latest(n.drainSince, pod.CreationTimestamp.Time)}
	for _, b := range budgets {
		found.Since = latest(found.Since, b.created, b.verdict().LastTransitionTime.Time)
	}
	if b := budgets[0]; len(budgets) == 1 && ready(pod) && b.awaitsOthers() {
		found.DueAt = found.Since.Add(replacementTime)
	} else {
		found.DueAt, found.Stated = found.Since, true
	}
	return []Finding{found}
}

// awaitsOthers reports whether the budget would allow a disruption if all of its pods were healthy.
func (b budget) awaitsOthers() bool {
	return !b.syncFailed() && b.status.ExpectedPods > b.status.DesiredHealthy
}

func describeDrain(pod *corev1.Pod, n node, budgets []budget) reconcile.Report {
	var names []string
	for _, b := range budgets {
		names = append(names, b.name)
	}
	report := reconcile.Report{
		Rule: DrainBlocked, Cause: causeBudgetAllowsNoDisruption, Responsible: reconcile.ResponsibleWorkload,
		Concerns: reconcile.Concerns{Objects: append(words.Objects("PodDisruptionBudget", names...), words.Objects("Node", pod.Spec.NodeName)...)},
	}
	facts := fmt.Sprintf("Node %s %s, but a drain cannot evict the pod: %s", pod.Spec.NodeName, n.drainSign, words.Named("PodDisruptionBudget", names))
	if len(budgets) > 1 {
		report.Cause = causeBudgetsOverlap
		return words.Say(report, facts+" select it, and Kubernetes evicts no pod that has more than one budget.",
			"Delete or narrow all of them but one. To see their selectors, run:", text.CommandLine("kubectl", "describe", "pdb", "-n", pod.Namespace))
	}

	b := budgets[0]
	facts += " allows no disruption."
	if b.syncFailed() {
		facts += " Its controller cannot count its pods, and says: " + words.Quote(b.verdict().Message) + "."
	} else {
		facts += fmt.Sprintf(" It requires %d of its pods to be healthy, and has %d.", b.status.DesiredHealthy, b.status.CurrentHealthy)
	}
	switch {
	case !ready(pod):
		return words.Say(report, facts+" This pod is not Ready.", "To let pods that are not Ready be evicted, set the budget's unhealthyPodEvictionPolicy to AlwaysAllow:",
			words.Kubectl("patch", "pdb", pod.Namespace, b.name, "--type=merge", "-p", `{"spec":{"unhealthyPodEvictionPolicy":"AlwaysAllow"}}`))
	case b.awaitsOthers():
		return words.Say(report, facts, "The drain goes on when more of them are Ready. To see which are not, run:",
			text.CommandLine("kubectl", "get", "pods", "-n", pod.Namespace, "-o", "wide", "--selector="+b.selector.String()))
	}
	step := "Add a replica, or relax the budget."
	if b.syncFailed() {
		step = "Correct the budget."
	}
	return words.Say(report, facts, step+" Or, if the workload can do without the pod for now, delete it, which no budget prevents:",
		words.Kubectl("delete", "pod", pod.Namespace, pod.Name))
}
