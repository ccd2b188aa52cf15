package reconcile

import (
	"slices"
	"time"
)

// initialization is how far the active sandbox has come through the init containers.
type initialization struct {
	// pending holds those that it has yet to get through, in order.
	pending []member
	// skipped holds those that the kubelet went past without running them.
	skipped []member
}

func (p *podView) initialization() initialization {
	inits := p.withRole(RoleInit, RoleNativeSidecar)
	// The kubelet starts containers in order, so it is past all that come before the furthest one in
	// the sandbox, even if it has since garbage-collected them.
	passed := 0
	for i, m := range p.members {
		if m.role == RoleEphemeral || !m.inActive() {
			continue
		}
		passed = min(i, len(inits))
		if i < len(inits) && m.cleared() {
			passed++
		}
	}
	return initialization{pending: inits[passed:], skipped: filter(inits[:passed], p.ranOnlyBefore)}
}

// cleared reports whether an init container or native sidecar lets the next container start.
func (m member) cleared() bool {
	c := m.newest()
	if m.role == RoleInit {
		return c.State == StateExited && c.ExitCode == 0
	}
	if c.State != StateRunning {
		return false
	}
	if m.StartupProbe == nil && !m.hasPostStart() {
		return true
	}
	return m.apiID() == c.ID && m.status.Started != nil && *m.status.Started
}

// ranOnlyBefore is the proof of a skip. In the runtime, a skipped init container and a
// garbage-collected one look alike; only the API dates the last run.
func (p *podView) ranOnlyBefore(m member) bool {
	last := m.status.State.Terminated
	if m.role != RoleInit || m.inActive() || !p.sandboxRecreated() || last == nil || last.FinishedAt.IsZero() {
		return false
	}
	if slices.ContainsFunc(m.instances, func(c instance) bool { return c.ID == m.apiID() }) {
		return true
	}
	// The API rounds its timestamps down to the second.
	return !last.FinishedAt.Add(time.Second).After(p.Runtime.Active.CreatedAt)
}

func (p *podView) sandboxRecreated() bool {
	return p.Runtime.Active != nil && (p.Runtime.Active.Attempt > 0 || len(p.Runtime.Previous) > 0)
}
