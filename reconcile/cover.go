package reconcile

import (
	"slices"
	"time"
)

const (
	// coverWithin is how long after the work's exit the API may rightly not show it yet.
	coverWithin = 3 * time.Second
	// coverFor is how long covers wait for the API to show it.
	coverFor = 15 * time.Second
)

// coverFailedSidecars is for sidecars that fail together with the work, as when that tells them to quit.
// The kubelet would see both exits at one look, and fail the pod or restart the sidecar. But until the API
// shows the work's exit, that may be the kubelet's own doing, and no stand-in may run. So the sidecar
// only gets a stand-in that waits. The kubelet then writes the status, unless it is ending the pod, which
// fails either way.
func (p *podView) coverFailedSidecars(rule RuleInfo) {
	mains := p.withRole(RoleMain)
	unfinished := func(m member) bool {
		c := m.newest()
		return !c.inActive || (c.State != StateExited && !c.ExitAnnounced) || c.ExitCode != 0 || p.restartsAfter(m, 0)
	}
	if len(mains) == 0 || len(p.withRole(RoleDeclaredSidecar)) == 0 || slices.ContainsFunc(mains, unfinished) || p.workConfirmed() ||
		p.beingEnded() || p.mayRestartAll() || !p.mayAct(rule) {
		return
	}
	ended := p.since("unconfirmed", p.workEnded())
	failed := filter(p.sidecarsIn(sidecarFailed, sidecarHalfPlaced), func(m member) bool {
		// The kubelet's garbage collector may have taken the sidecar from under its covers.
		c := m.newestReal()
		return m.status.State.Terminated == nil && (c.ExitCode != 0 || c.State == "") && !m.exitCounts && !p.restartsAfter(m, 0)
	})
	if len(failed) == 0 || p.reached(ended.Add(coverFor)) {
		return
	}
	p.wantStandIns(failed)
	uncovered := filter(failed, func(m member) bool { return !m.hasStandIn() && m.status.State.Running != nil })
	if len(uncovered) == 0 || p.Now.After(ended.Add(coverWithin)) {
		return
	}
	// Covers in a pod that the kubelet is ending would hide the sidecar's exit code for nothing.
	events, read := p.kubeletEvents(ended)
	if !read || slices.ContainsFunc(slices.Concat(mains, uncovered), func(m member) bool { return killed(events, m) }) {
		return
	}
	p.cover(uncovered)
}

func (p *podView) cover(sidecars []member) {
	for _, m := range filter(sidecars, func(m member) bool { return !m.hasStandIn() }) {
		p.out.Cover = append(p.out.Cover, Target{Name: m.Name, ID: m.newest().ID})
	}
}

// wantStandIns keeps the sidecars' stand-ins from being discarded.
func (p *podView) wantStandIns(sidecars []member) {
	for _, m := range sidecars {
		p.standInsWanted = append(p.standInsWanted, m.Name)
	}
}

// mayAct is for the steps around a remedy, which judge does not see.
func (p *podView) mayAct(rule RuleInfo) bool { return !p.Policy.DryRun && p.prohibition(rule) == "" }
