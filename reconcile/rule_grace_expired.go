package reconcile

import (
	"fmt"
	"slices"
	"time"
)

func graceExpired(p *podView, rule RuleInfo) []evidence {
	if !p.deleting() || p.Runtime.Stopped() {
		return nil
	}
	stop, grace := p.smallestStop(), p.grace()
	next := stop.next
	// Each native sidecar's turn begins when the one before it is down. The kubelet gets the first try.
	var turnBegan time.Time
	if p.memberOf(next[0]).role == RoleNativeSidecar {
		turnBegan = p.since("turn/"+next[0].Name, p.lastExit())
	}
	facts := fmt.Sprintf("The pod's grace period of %d s is over, and %s still runs.", grace, instanceNames(next))
	if stop.inHook {
		facts += " The kubelet is still inside that container's postStart hook."
	}
	progress, progressedAt := p.progressBeforeTermination()
	e := evidence{
		started:   p.since(fmt.Sprintf("deadline/%d/%s/%s", grace, stop.stage, progress), progressedAt),
		allowance: seconds(grace),
		notBefore: turnBegan,
		facts:     facts,
		advice:    stopByHand(next),
		remedy:    p.stopRemedy(next, grace, stop.inHook),
	}
	if !stop.inHook && !p.statusShowsDeletion() {
		p.allowForLateKubelet(&e, rule)
	}
	return []evidence{e}
}

// allowForLateKubelet holds the stop back from a kubelet that may not have begun yet, and so has run no hook.
func (p *podView) allowForLateKubelet(e *evidence, rule RuleInfo) {
	killing := slices.ContainsFunc(p.members, func(m member) bool { return m.runs() && p.mayBeKilledAlone(m) })
	if (!killing && p.pullRuledOut(nil)) || !p.worthLookup(rule.Rule, e.from().Add(rule.After)) {
		return
	}
	switch events, read := p.kubeletEvents(e.from()); {
	case !read:
		e.remedy, e.obstacle = nil, p.eventsUnreadObstacle()
	case p.terminationBegun(events):
		// The Event can come before the status.
		e.notBefore = latest(e.notBefore, lastStopBegan(events).Add(e.allowance))
	case !p.pullRuledOut(events):
		e.remedy, e.obstacle = nil, "podmedic leaves it to the kubelet, which may be pulling an image, and runs the preStop hooks only after that."
	case killing:
		// Such a kill keeps the grace period that it began with.
		e.allowance = max(p.terminationTime(), seconds(p.ownGrace())) + settleTime
	}
}
