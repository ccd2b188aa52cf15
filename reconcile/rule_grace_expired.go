package reconcile

import (
	"fmt"
	"time"
)

func graceExpired(p *podView, _ RuleInfo) []evidence {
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
	return []evidence{{
		started:   p.since(fmt.Sprintf("deadline/%d/%s", grace, stop.stage), p.deletionRequested()),
		allowance: seconds(grace),
		notBefore: turnBegan,
		facts:     facts,
		advice:    stopByHand(next),
		remedy:    p.stopRemedy(next, grace, stop.inHook),
	}}
}
