package reconcile

import (
	"slices"
	"time"
)

// eventDelay is the time that the kubelet's Event about a kill gets to arrive.
const eventDelay = 2 * time.Second

// trackLinger returns how long the sidecars run on after the work, and asks for a decision when that changes.
func (r *ruleRun) trackLinger() time.Duration {
	// Once a first step has been taken, the lingering is over, whatever the clock says after a restart.
	if r.draining() || r.Pod.Annotations[AnnotationPreStopClaimed] != "" {
		return 0
	}
	linger := r.options.linger
	if cut, has := r.lingerCutAt(); has && r.clocks.await(cut) {
		linger = 0
	}
	if slices.ContainsFunc(r.withRole(RoleMain), r.mayHaveBeenKilled) {
		return max(linger, eventDelay)
	}
	return linger
}

// lingerCutAt is the last moment to begin the drain, since the kubelet fails a pod that is still draining
// at its deadline (pkg/kubelet/active_deadline.go). A linger that the pod itself sets is never cut.
func (p *podModel) lingerCutAt() (moment time.Time, has bool) {
	deadline, has := p.activeDeadline()
	return deadline.Add(-seconds(p.specGrace()) - kubeletMargin), has && !p.options.lingerSet
}

// lingerAskedFor reports whether the sidecars get the time because they need it, and not merely in case
// they leave by themselves.
func (p *podModel) lingerAskedFor() bool {
	if cut, has := p.lingerCutAt(); has && !cut.After(p.Now) {
		return false
	}
	return p.options.linger > DefaultLinger || (p.options.lingerSet && p.options.linger > 0)
}

// awaitKillEvent reports whether the Event of a kill, if there can have been one, has had its time to arrive.
func (r *ruleRun) awaitKillEvent(workEnded time.Time) bool {
	return !slices.ContainsFunc(r.withRole(RoleMain), r.mayHaveBeenKilled) || r.clocks.await(workEnded.Add(eventDelay))
}
