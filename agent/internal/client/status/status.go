// Package status finds a cluster's stuck pods through the API alone: those that an agent has
// marked, and those that no agent can see.
package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	batchclient "k8s.io/client-go/kubernetes/typed/batch/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/pager"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// Clients are the parts of the API that Find reads.
type Clients struct {
	Core  coreclient.CoreV1Interface
	Apps  appsclient.StatefulSetsGetter
	Batch batchclient.JobsGetter
}

// Query says which pods to look at.
type Query struct {
	// Namespace is empty for all of them.
	Namespace string
	// Selector is a label selector.
	Selector string
	Now      time.Time
}

// Report is what Find found. All of its text is safe to print.
type Report struct {
	// Items is sorted by namespace and name.
	Items []Pod `json:"items"`
	// Warnings name the checks that could not be made.
	Warnings []string `json:"warnings,omitempty"`
}

// Pod is a stuck pod.
type Pod struct {
	Namespace string          `json:"namespace"`
	Name      string          `json:"name"`
	Node      string          `json:"node,omitempty"`
	Phase     corev1.PodPhase `json:"phase,omitempty"`
	// Owner is the pod's controller, as Kind/name.
	Owner string `json:"owner,omitempty"`
	// Rule is that of the first finding, and so are the fields from Cause to Command.
	Rule     reconcile.Rule     `json:"rule"`
	Since    metav1.Time        `json:"since"`
	Cause    reconcile.Cause    `json:"cause,omitempty"`
	Concerns reconcile.Concerns `json:"concerns,omitzero"`
	Action   reconcile.Action   `json:"action,omitempty"`
	ActionAt time.Time          `json:"actionAt,omitzero"`
	NextStep string             `json:"nextStep,omitempty"`
	Command  string             `json:"command,omitempty"`
	// Message has one line, "Rule: text", for each finding.
	Message  string             `json:"message"`
	Findings []reconcile.Report `json:"findings"`
}

type finding struct {
	reconcile.Report
	since metav1.Time
}

// Find lists the stuck pods. It fails only if it cannot list pods: what it cannot learn about
// nodes and StatefulSets becomes a warning.
func Find(ctx context.Context, clients Clients, query Query) (Report, error) {
	report := Report{Items: []Pod{}}
	unseen := newUnseen(clients, query.Now)

	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return clients.Core.Pods(query.Namespace).List(ctx, options)
	})
	// No field selector matches a condition, so every pod passes through here. Hold few at a time.
	pages.PageBufferSize = 1
	err := pages.EachListItem(ctx, metav1.ListOptions{LabelSelector: query.Selector}, func(item runtime.Object) error {
		pod := item.(*corev1.Pod)
		// A node that is down comes first: its agent's last word may be out of date.
		findings := slices.Concat(unseen.onLostNode(ctx, pod), unseen.unscheduled(ctx, pod), marked(pod))
		if len(findings) > 0 {
			report.Items = append(report.Items, summarize(pod, findings))
		}
		return nil
	})
	if err != nil {
		return Report{}, fmt.Errorf("listing pods: %w", err)
	}

	slices.SortFunc(report.Items, func(a, b Pod) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	report.Warnings = unseen.warnings()
	return report, nil
}

func marked(pod *corev1.Pod) []finding {
	var since metav1.Time
	for _, c := range pod.Status.Conditions {
		if c.Type == reconcile.ConditionStuck {
			since = c.LastTransitionTime
		}
	}
	var findings []finding
	for _, report := range reconcile.Reports(pod) {
		findings = append(findings, finding{report, since})
	}
	return findings
}

// summarize cleans every field that the API server does not restrict to a DNS name.
func summarize(pod *corev1.Pod, findings []finding) Pod {
	var reports []reconcile.Report
	for _, f := range findings {
		reports = append(reports, printableReport(f.Report))
	}
	first := reports[0]
	summary := Pod{
		Namespace: pod.Namespace, Name: pod.Name, Node: pod.Spec.NodeName, Phase: printable(pod.Status.Phase), Since: findings[0].since,
		Rule: first.Rule, Cause: first.Cause, Concerns: first.Concerns, Action: first.Action, ActionAt: first.ActionAt,
		NextStep: first.NextStep, Command: first.Command, Message: reconcile.StuckMessage(reports), Findings: reports,
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		summary.Owner = text.Printable(owner.Kind + "/" + owner.Name)
	}
	return summary
}

func printableReport(r reconcile.Report) reconcile.Report {
	each := func(names []string) (clean []string) {
		for _, name := range names {
			clean = append(clean, printable(name))
		}
		return clean
	}
	return reconcile.Report{
		Rule: printable(r.Rule), Cause: printable(r.Cause), Action: printable(r.Action), ActionAt: r.ActionAt,
		NextStep: printable(r.NextStep), Command: printable(r.Command), Message: printable(r.Message),
		Concerns: reconcile.Concerns{
			Containers: each(r.Concerns.Containers), Volumes: each(r.Concerns.Volumes),
			DeviceClaims: each(r.Concerns.DeviceClaims), Finalizers: each(r.Concerns.Finalizers),
		},
	}
}

func printable[T ~string](s T) T { return T(text.Printable(string(s))) }
