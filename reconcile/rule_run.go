package reconcile

import "time"

// ruleRun is one rule's look at one pod. The model is shared and read-only. All that has an effect goes
// through clocks and lookups, which are this rule's own.
type ruleRun struct {
	*podModel
	rule    ruleDefinition
	policy  Policy
	node    Node
	history History
	clocks  clocks
	lookups ruleLookups

	// inconclusive is set by a rule whose inputs cannot tell, for the moment, whether the pod is stuck.
	inconclusive bool
	work         *workState
}

func newRuleRun(in Input, pod *podModel, rule ruleDefinition, timers *schedule, work *workState) *ruleRun {
	own := timers.clocksOf(string(rule.Rule))
	return &ruleRun{
		podModel: pod, rule: rule, policy: in.Policy, node: in.Node, history: in.History,
		clocks: own, lookups: newRuleLookups(in.Lookups, rule.mayLookUp, own), work: work,
	}
}

// awaitLookup reports whether a suspicion has lasted long enough to spend a request on it.
func (r *ruleRun) awaitLookup(from time.Time) bool {
	_, reported := r.reportOf(r.rule.Rule)
	return r.clocks.fromTimestamps || reported || r.clocks.await(from)
}
