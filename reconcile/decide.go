package reconcile

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/limits"
)

// Decide judges one pod. It does not change its input.
func Decide(in Input) Decision {
	if reason := skipReason(in); reason != "" {
		return Decision{Skipped: reason}
	}
	var decision Decision
	var work workState
	var ran, notRun []*ruleRun
	pod, timers, available := newPodModel(in), newSchedule(in), availableInputs(in)
	for _, rule := range ruleTable {
		rule.RuleInfo = in.Policy.effective(rule.RuleInfo, in.Node.RuntimeName)
		rule.configuredAfter = rule.After
		if rule = rule.underFix(in); rule.Mode == ModeDisabled {
			continue
		}
		run := newRuleRun(in, pod, rule, timers, &work)
		if available&rule.requires != rule.requires {
			notRun = append(notRun, run)
			continue
		}
		run.judge(rule.find(run), &decision)
		if rule.followUp != nil {
			rule.followUp(run, &decision)
		}
		run.lookups.needs.Urgent = rule.urgent && run.lookups.needs.Events > 0 && run.mayAct()
		decision.Needs, decision.Pull = decision.Needs.with(run.lookups.needs), cmp.Or(run.pull, decision.Pull)
		ran = append(ran, run)
	}
	bridgeGap(ran, &decision)
	// The finding about the runtime must not take the place of those that cannot be checked without it.
	if in.Runtime.Unreadable == UnreadableTimeout && slices.ContainsFunc(decision.Findings, func(f Finding) bool { return f.Reported }) {
		for _, run := range notRun {
			run.keepReport(&decision)
		}
	}
	if available&runtimeAccess == 0 {
		decision.Events = nil // The node's agent is the one to write.
	} else if !in.Gone {
		decision.Events = append(decision.Events, pod.annotationWarnings()...)
		decision.Conditions = changedConditions(pod, timers.clocksOf("conditions"), work, decision)
	}
	decision.Clocks, decision.WakeAt = timers.running, timers.wakeAt
	return decision
}

// Settle decides until the decision has the lookups that it needs. It calls lookUp with each need that
// is new or has become stricter, to put the results into in.Lookups; if that takes time, lookUp also
// moves in.Now on. No lookup is asked for again merely because it has aged, so Settle ends however slow they are.
//
// A lookup that fails belongs in in.Lookups.Failed. An error from lookUp gives the decision up.
func Settle(in *Input, lookUp func(Needs) error) (Decision, error) {
	var asked Needs
	for {
		decision := Decide(*in)
		missing := decision.Needs.beyond(asked)
		if missing == (Needs{}) {
			return decision, nil
		}
		if err := lookUp(missing); err != nil {
			return Decision{}, err
		}
		asked = asked.with(missing)
	}
}

func skipReason(in Input) string {
	_, mirror := in.Pod.Annotations[corev1.MirrorPodAnnotationKey]
	switch {
	case mirror:
		return skippedStaticPod
	case tooLarge(in):
		return skippedTooLarge
	case slices.ContainsFunc(in.Runtime.Sandboxes(), func(s Sandbox) bool { return s.Foreign }):
		return skippedForeignSandbox
	case !in.Node.RuntimeMatches && in.Runtime.Unreadable != UnreadableRuntime && in.Runtime.Unreadable != UnreadableNoAccess:
		return skippedOtherRuntime
	}
	return ""
}

// tooLarge keeps out the pods on which the rules would take minutes, since some compare each container with every other.
func tooLarge(in Input) bool {
	spec, status, instances := &in.Pod.Spec, &in.Pod.Status, 0
	for _, sandbox := range in.Runtime.Sandboxes() {
		instances += 1 + len(sandbox.Containers)
	}
	return instances > limits.Instances || limits.Containers < max(
		len(spec.InitContainers)+len(spec.Containers)+len(spec.EphemeralContainers), len(spec.Volumes),
		len(status.InitContainerStatuses)+len(status.ContainerStatuses)+len(status.EphemeralContainerStatuses),
	)
}

func availableInputs(in Input) inputs {
	var available inputs
	switch in.Runtime.Unreadable {
	case "":
		available = apiPod | runtimeAccess | runtimeState
	case UnreadableNoAccess:
		available = apiPod
	default:
		// The kubelet cannot read the runtime either, so the pod's status is not to be trusted.
		available = runtimeAccess
	}
	if in.Gone {
		available &^= apiPod
	}
	return available
}
