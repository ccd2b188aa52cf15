package reconcile

import (
	"slices"
	"time"
)

// eventDelay is the time that the kubelet's Event about a kill gets to arrive.
const eventDelay = 2 * time.Second

// linger is how long the sidecars run on after the work.
func (p *podView) linger() time.Duration {
	// Once a first step has been taken, the lingering is over, whatever the clock says after a restart.
	if p.draining() || p.Pod.Annotations[AnnotationPreStopClaimed] != "" {
		return 0
	}
	linger := p.wishes.linger
	// The kubelet fails a pod that is still draining at its deadline.
	if deadline, has := p.activeDeadline(); has && !p.wishes.lingerSet && p.reached(deadline.Add(-seconds(p.ownGrace())-kubeletMargin)) {
		linger = 0
	}
	if slices.ContainsFunc(p.withRole(RoleMain), p.mayHaveBeenKilled) {
		return max(linger, eventDelay)
	}
	return linger
}

// lingerAskedFor reports whether the sidecars need the time, as opposed to being given it in case they leave by themselves.
func (p *podView) lingerAskedFor() bool {
	return p.wishes.linger > DefaultLinger || (p.wishes.lingerSet && p.wishes.linger > 0)
}

func (p *podView) awaitsKillEvent(workEnded time.Time) bool {
	return slices.ContainsFunc(p.withRole(RoleMain), p.mayHaveBeenKilled) && !p.reached(workEnded.Add(eventDelay))
}
