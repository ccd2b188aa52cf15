package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The pod conditions. docs/pods.md describes each.
const (
	// ConditionStuck's message has one line for each rule that holds: its name, a colon, its message.
	ConditionStuck              corev1.PodConditionType = "podmedic.io/Stuck"
	ConditionWorkCompleted      corev1.PodConditionType = "podmedic.io/WorkCompleted"
	ConditionContainersStopped  corev1.PodConditionType = "podmedic.io/ContainersStopped"
	ConditionSandboxInitialized corev1.PodConditionType = "podmedic.io/SandboxInitialized"
)

// OwnsCondition reports whether the condition is one of podmedic's.
func OwnsCondition(conditionType corev1.PodConditionType) bool {
	return strings.HasPrefix(string(conditionType), annotationPrefix)
}

// unknownAfter is how long the runtime may be away before Stuck stops vouching for the last finding.
const unknownAfter = time.Minute

// fact is a condition's present value.
type fact struct {
	status          corev1.ConditionStatus
	reason, message string
	// news says that the kubelet's status does not tell this, and began is its timestamp.
	news  bool
	began time.Time
	// urgent says that it is to be written at once.
	urgent bool
}

func (p *podView) updateConditions() {
	if p.Runtime.Unreadable != "" {
		p.updateWithoutRuntime()
		return
	}
	p.update(ConditionStuck, p.stuck())
	p.update(ConditionContainersStopped, p.containersStopped())
	p.update(ConditionWorkCompleted, p.workCompleted())
	// This one is about the active sandbox. When a pod ends, it keeps its last word on it.
	if ended := p.terminal() || p.deleting() || p.hasStandIn(); p.Runtime.Active != nil || !ended {
		p.update(ConditionSandboxInitialized, p.sandboxInitialized())
	} else {
		p.update(ConditionSandboxInitialized, p.asWritten(ConditionSandboxInitialized))
	}
}

// updateWithoutRuntime touches only Stuck. The others may be readiness gates, and a runtime that is
// away must not take healthy pods out of service.
func (p *podView) updateWithoutRuntime() {
	if stuck := p.stuck(); stuck.urgent {
		p.update(ConditionStuck, stuck)
	} else if p.conditionTrue(ConditionStuck) && p.reached(p.since("unreadable", time.Time{}).Add(unknownAfter)) {
		p.update(ConditionStuck, fact{status: corev1.ConditionUnknown, reason: "RuntimeUnreachable", message: "podmedic cannot read the pod's state from the container runtime."})
	}
}

func (p *podView) update(conditionType corev1.PodConditionType, f fact) {
	current := p.condition(conditionType)
	if current.Status == f.status && current.Reason == f.reason && current.Message == f.message && !p.behindGeneration(current) {
		return
	}
	gate := slices.Contains(p.Pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: conditionType})
	wanted := current.Status != "" || f.urgent || gate ||
		(f.news && p.reached(p.since("news/"+string(conditionType), f.began).Add(settleTime)))
	if !wanted {
		return
	}
	next := corev1.PodCondition{
		Type: conditionType, Status: f.status, Reason: f.reason, Message: f.message,
		LastTransitionTime: current.LastTransitionTime, ObservedGeneration: p.Pod.Generation,
	}
	if current.Status != f.status {
		next.LastTransitionTime = metav1.NewTime(p.Now)
	}
	p.out.Conditions = append(p.out.Conditions, next)
}

// behindGeneration reports whether "kubectl wait" would take the condition for outdated. Without an
// observedGeneration of its own, which an old API server drops, that goes by the status's. Most pods
// whose generation a deletion has raised are gone before the wait is over.
func (p *podView) behindGeneration(c corev1.PodCondition) bool {
	observed := cmp.Or(c.ObservedGeneration, p.Pod.Status.ObservedGeneration)
	return c.Status != "" && observed != 0 && observed < p.Pod.Generation &&
		p.reached(p.since(fmt.Sprint("generation/", p.Pod.Generation), time.Time{}).Add(settleTime))
}

// asWritten is the fact that leaves a condition as it is.
func (p *podView) asWritten(conditionType corev1.PodConditionType) fact {
	c := p.condition(conditionType)
	return fact{status: c.Status, reason: c.Reason, message: c.Message}
}

func (p *podView) stuck() fact {
	reported := filter(p.out.Findings, func(f Finding) bool { return f.Reported })
	if len(reported) == 0 {
		return fact{status: corev1.ConditionFalse, reason: "NoRuleHolds", message: "Nothing holds the pod up."}
	}
	lines := make([]string, len(reported))
	for i, f := range reported {
		lines[i] = string(f.Rule) + ": " + f.Message
	}
	return fact{status: corev1.ConditionTrue, reason: string(reported[0].Rule), message: strings.Join(lines, "\n"), urgent: true}
}

// reportedMessage returns what the pod's Stuck condition says about the rule, if anything.
func (p *podView) reportedMessage(rule Rule) string {
	if !p.conditionTrue(ConditionStuck) {
		return ""
	}
	for line := range strings.Lines(p.condition(ConditionStuck).Message) {
		if message, ok := strings.CutPrefix(line, string(rule)+": "); ok {
			return strings.TrimSuffix(message, "\n")
		}
	}
	return ""
}

func (p *podView) alreadyReported(rule Rule) bool { return p.reportedMessage(rule) != "" }

func (p *podView) containersStopped() fact {
	switch {
	case !p.deleting():
		return fact{status: corev1.ConditionFalse, reason: "NotDeleted", message: "The pod is not being deleted."}
	case !p.Runtime.Stopped():
		return fact{status: corev1.ConditionFalse, reason: "ContainersRunning", message: "Still running: " + instanceNames(p.running()) + "."}
	}
	return fact{
		status: corev1.ConditionTrue, reason: "NothingRuns", message: "No container runs in any sandbox of the pod.",
		news: true, began: latest(p.deletionRequested(), p.lastExit()),
	}
}

func (p *podView) sandboxInitialized() fact {
	if p.Runtime.Active == nil {
		return fact{status: corev1.ConditionFalse, reason: "NoActiveSandbox", message: "The pod has no sandbox that is ready."}
	}
	f := fact{status: corev1.ConditionFalse, began: p.Runtime.Active.CreatedAt}
	switch progress := p.initialization(); {
	case len(progress.skipped) > 0:
		f.reason, f.message = "InitSkipped", "These init containers never ran in the active sandbox: "+memberNames(progress.skipped)+"."
	case len(progress.pending) > 0:
		f.reason, f.message = "Initializing", "The active sandbox has yet to get through: "+memberNames(progress.pending)+"."
	default:
		return fact{status: corev1.ConditionTrue, reason: "Initialized", message: "The active sandbox has been through every init container."}
	}
	f.news = p.sandboxRecreated() && p.conditionTrue(corev1.PodInitialized) && !p.deleting() && !p.terminal()
	return f
}
