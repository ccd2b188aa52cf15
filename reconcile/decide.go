// Package reconcile decides what is wrong with a pod and what to do about it, by comparing the
// pod's API object with its state in the container runtime.
//
// It does no I/O and reads no clock: time is an input, and effects come back as data. The caller
// must decide serially for each pod, carry Decision.Clocks into the next Input, fetch what
// Decision.Needs asks for, and decide once more on freshly read state before it writes or acts.
package reconcile

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// detectors holds each rule's search for evidence. A detector neither knows nor cares about its mode.
var detectors = map[Rule]func(*podView, RuleInfo) []evidence{
	SidecarsOutliveWork:  sidecarsOutliveWork,
	SidecarsNotSignalled: sidecarsNotSignalled,
	GraceExpired:         graceExpired,
	DeletionBlocked:      deletionBlocked,
	StatusStale:          statusStale,
	StrayContainer:       strayContainer,
	InitSkipped:          initSkipped,
	StartStalled:         startStalled,
	RuntimeStalled:       runtimeStalled,
	RolloutBlocked:       rolloutBlocked,
	GroupBelowMinimum:    groupBelowMinimum,
}

// Decide judges one pod. It does not change its input.
func Decide(in Input) Decision {
	if reason := skipReason(in); reason != "" {
		return Decision{Skipped: reason}
	}
	p := newPodView(in)
	for _, rule := range Rules() {
		rule = in.Policy.effective(rule, in.Node.RuntimeName)
		if rule.Mode == ModeDisabled || !p.knowsEnoughFor(rule.Rule) {
			continue
		}
		if found := detectors[rule.Rule](p, rule); len(found) > 0 {
			p.judge(rule, slices.MinFunc(found, func(a, b evidence) int { return a.from().Compare(b.from()) }))
		}
		if rule.Rule == SidecarsOutliveWork {
			p.coverFailedSidecars(rule)
			p.discardStandIns(rule)
			p.warnOfLateWorkers(cmp.Or(p.out.Remedy, p.out.DryRun))
		}
	}
	if !in.Gone {
		p.warnOfAnnotations()
		p.updateConditions()
	}
	return p.out
}

func skipReason(in Input) string {
	_, mirror := in.Pod.Annotations[corev1.MirrorPodAnnotationKey]
	switch {
	case mirror:
		return "It is a static pod, which is the kubelet's alone."
	case slices.ContainsFunc(in.Runtime.Sandboxes(), func(s Sandbox) bool { return s.Foreign }):
		return "It has a sandbox that the kubelet did not make."
	case !in.Node.RuntimeMatches && in.Runtime.Unreadable != UnreadableRuntime:
		return "The runtime shows none of this node's pods, so it may not be the kubelet's."
	}
	return ""
}

func (p *podView) knowsEnoughFor(rule Rule) bool {
	switch {
	case p.Runtime.Unreadable != "":
		return rule == RuntimeStalled
	case p.Gone:
		return rule == StrayContainer || rule == RuntimeStalled
	}
	return true
}
