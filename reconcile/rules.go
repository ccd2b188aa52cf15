package reconcile

import (
	"slices"
	"time"
)

// Rule names one way in which a pod gets stuck.
type Rule string

// The rules. docs/rules.md describes each.
const (
	SidecarsOutliveWork  Rule = "SidecarsOutliveWork"
	SidecarsNotSignalled Rule = "SidecarsNotSignalled"
	GraceExpired         Rule = "GraceExpired"
	DeletionBlocked      Rule = "DeletionBlocked"
	StatusStale          Rule = "StatusStale"
	StrayContainer       Rule = "StrayContainer"
	InitSkipped          Rule = "InitSkipped"
	StartStalled         Rule = "StartStalled"
	RuntimeStalled       Rule = "RuntimeStalled"
	RolloutBlocked       Rule = "RolloutBlocked"
	GroupBelowMinimum    Rule = "GroupBelowMinimum"
	StartBlocked         Rule = "StartBlocked"
	NeverReady           Rule = "NeverReady"
)

// ruleTable holds every rule, in order of precedence.
var ruleTable = []ruleDefinition{{
	RuleInfo: RuleInfo{
		Rule: SidecarsOutliveWork, Mode: ModeAct, Actions: []Action{ActionStandIn, ActionStop},
		Finds: "The work is finished, but a sidecar keeps the pod from ending", Causes: sidecarsOutliveWorkCauses,
		Risk: "A container that is wrongly declared a sidecar is stopped before its job is done.",
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpEvents | lookUpOwner | lookUpKubeletVersion | lookUpHost, urgent: true,
	find: sidecarsOutliveWork, followUp: tendStandIns, describe: describeSidecarsOutliveWork,
}, {
	RuleInfo: RuleInfo{
		Rule: SidecarsNotSignalled, Mode: ModeAct, After: 5 * time.Second, Actions: []Action{ActionStop},
		Finds: "The kubelet cannot signal a native sidecar of a deleted pod", Causes: sidecarsNotSignalledCauses,
		Risk: "A postStart hook that rightly takes long is cut short.",
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpEvents | lookUpKubeletVersion | lookUpHost,
	find: sidecarsNotSignalled, describe: describeSidecarsNotSignalled,
}, {
	RuleInfo: RuleInfo{
		Rule: GraceExpired, Mode: ModeAct, After: 10 * time.Second, Actions: []Action{ActionStop},
		Finds: "A container of a deleted pod runs past the grace period", Causes: graceExpiredCauses,
		Risk: "The containers may be stopped without their preStop hooks.",
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpEvents | lookUpHost,
	find: graceExpired, describe: describeGraceExpired,
}, {
	RuleInfo: RuleInfo{
		Rule: DeletionBlocked, Mode: ModeReport, After: 30 * time.Second, Actions: []Action{ActionDelete},
		Finds: "A pod stays Terminating, although nothing of it runs", Causes: deletionBlockedCauses,
		Risk: "A replacement with the same name can start before the kubelet has cleaned up after this pod.",
	},
	requires: apiPod, mayLookUp: lookUpEvents | lookUpHost,
	find: deletionBlocked, describe: describeDeletionBlocked,
}, {
	RuleInfo: RuleInfo{
		Rule: StatusStale, Mode: ModeReport, After: 15 * time.Second,
		Finds: "The pod's status contradicts the runtime", Causes: statusStaleCauses,
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpEvents | lookUpHost,
	find: statusStale, describe: describeStatusStale,
}, {
	RuleInfo: RuleInfo{
		Rule: StrayContainer, Mode: ModeReport, After: time.Minute, Actions: []Action{ActionStop},
		Finds: "A container runs that no pod accounts for", Causes: strayContainerCauses,
		Risk: "A container that is still draining is killed.",
	},
	requires: runtimeState, mayLookUp: lookUpHost,
	find: strayContainer, describe: describeStrayContainer,
}, {
	RuleInfo: RuleInfo{
		Rule: InitSkipped, Mode: ModeReport, After: 15 * time.Second, Actions: []Action{ActionEvict},
		Finds: "Main containers run, although an init container did not", Causes: initSkippedCauses,
		Risk: "The pod is restarted, although it may work well without its init container.",
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpOwner,
	find: initSkipped, describe: describeInitSkipped,
}, {
	RuleInfo: RuleInfo{
		Rule: StartStalled, Mode: ModeReport, After: 2 * time.Minute, Actions: []Action{ActionEvict},
		Finds: "The kubelet does not start a container, by a fault of its own", Causes: startStalledCauses,
		Risk: "The pod's containers that do run are stopped, and its replacement may start on the same node.",
	},
	requires: apiPod | runtimeState, mayLookUp: lookUpEvents | lookUpOwner | lookUpKubeletVersion | lookUpHost,
	find: startStalled, describe: describeStartStalled,
}, {
	RuleInfo: RuleInfo{
		Rule: RuntimeStalled, Mode: ModeReport, After: time.Minute,
		Finds: "The container runtime hangs on one pod", Causes: runtimeStalledCauses,
	},
	requires: runtimeAccess, mayLookUp: lookUpHost,
	find: runtimeStalled, describe: describeRuntimeStalled,
}, {
	RuleInfo: RuleInfo{
		Rule: RolloutBlocked, Mode: ModeReport, After: 5 * time.Minute, Actions: []Action{ActionEvict},
		Finds: "A StatefulSet's rollout waits for a broken, outdated pod", Causes: rolloutBlockedCauses,
		Risk: "The pod moves to the new revision without having been healthy on the old one.",
	},
	requires: apiPod, mayLookUp: lookUpOwner,
	find: rolloutBlocked, describe: describeRolloutBlocked,
}, {
	RuleInfo: RuleInfo{
		Rule: GroupBelowMinimum, Mode: ModeReport, After: 5 * time.Minute,
		Finds: "A Job has fewer ready pods than it needs", Causes: groupBelowMinimumCauses,
	},
	requires: apiPod, mayLookUp: lookUpOwner,
	find: groupBelowMinimum, describe: describeGroupBelowMinimum,
}, {
	RuleInfo: RuleInfo{
		Rule: StartBlocked, Mode: ModeReport, After: 2 * time.Minute,
		Finds: "A pod cannot start, and the cause is known", Causes: startBlockedCauses,
	},
	requires: apiPod, mayLookUp: lookUpEvents | lookUpHost,
	find: startBlocked, describe: describeStartBlocked,
}, {
	RuleInfo: RuleInfo{
		Rule: NeverReady, Mode: ModeReport, After: 5 * time.Minute,
		Finds: "A pod runs, and stays not Ready", Causes: neverReadyCauses,
	},
	requires: apiPod, mayLookUp: lookUpEvents,
	find: neverReady, describe: describeNeverReady,
}}

// RuleInfo is what a rule does unless a Policy says otherwise.
type RuleInfo struct {
	Rule Rule
	// Mode is the default on containerd and CRI-O. On any other runtime it is ModeReport.
	Mode  Mode
	After time.Duration
	// Actions is empty for a rule that only reports.
	Actions []Action
	// Finds says in one line what the rule is about.
	Finds string
	// Risk says what can go wrong with the rule's remedy, if it has one.
	Risk string
	// Causes holds those that the rule's findings can have.
	Causes []Cause
}

// Rules lists every rule, in order of precedence.
func Rules() []RuleInfo {
	rules := make([]RuleInfo, len(ruleTable))
	for i, rule := range ruleTable {
		rules[i] = rule.RuleInfo
		rules[i].Actions, rules[i].Causes = slices.Clone(rule.Actions), slices.Clone(rule.Causes)
	}
	return rules
}

type ruleDefinition struct {
	RuleInfo
	// configuredAfter is After, unless a fix has cut that short. What may be merely slow keeps its wait.
	configuredAfter time.Duration
	// The rule is not run without what it requires, and sees only the lookups that it lists.
	requires  inputs
	mayLookUp lookupKinds
	// urgent says that a pod which could be freed at once waits for the rule's Events.
	urgent bool
	// find returns the evidence, whatever the rule's mode.
	find func(*ruleRun) []evidence
	// followUp, if set, adds to the decision once the evidence has been judged.
	followUp func(*ruleRun, *Decision)
	describe func(subject) description
}

// inputs is a set of the things that a caller may know about a pod.
type inputs uint8

const (
	// apiPod means that the API has the pod.
	apiPod inputs = 1 << iota
	// runtimeAccess means that the caller is on the node, whether or not the runtime answers.
	runtimeAccess
	// runtimeState means that the pod's sandboxes and containers have been read.
	runtimeState
)
