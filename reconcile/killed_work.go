package reconcile

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// workKill says whether the main containers' exits were the kubelet's doing. A container that shuts
// down cleanly then exits 0 with its work undone.
type workKill int

const (
	workNotKilled workKill = iota
	eventsUnread
	workMayBeKilled
	workKilled
	// sidecarBeingKilled means that the kubelet is stopping a sidecar that podmedic was about to stop.
	sidecarBeingKilled
)

// killOfWork looks for a kill that would pass for success, and for one that a stop would cut into.
func (p *podView) killOfWork(since time.Time, toStop []member) workKill {
	// Events expire. The condition is the lasting record.
	switch p.condition(ConditionWorkCompleted).Reason {
	case reasonWorkKilled:
		return workKilled
	case reasonWorkMayBeKilled:
		return workMayBeKilled
	}
	mains := p.withRole(RoleMain)
	if p.workFailed() {
		mains = nil
	}
	if len(toStop) == 0 && !slices.ContainsFunc(mains, p.mayHaveBeenKilled) {
		return workNotKilled
	}
	events, read := p.kubeletEvents(since)
	if !read {
		return eventsUnread
	}
	// A hook that dies with its container can fail before the runtime has dated the exit.
	surelyKilled := func(m member) bool {
		kill, found := killOf(events, m)
		return found && (!kill.aboutPostStart() || kill.LastSeen.IsZero() || m.newestReal().FinishedAt.Sub(kill.LastSeen) > 2*time.Second)
	}
	switch {
	case slices.ContainsFunc(toStop, func(m member) bool { return killed(events, m) }):
		return sidecarBeingKilled
	case slices.ContainsFunc(mains, surelyKilled):
		return workKilled
	case slices.ContainsFunc(mains, func(m member) bool { return killed(events, m) || !p.killRuledOut(events, m) }):
		// The doubt goes on record, so it must not come from a lookup that has merely failed.
		if p.Lookups.Error != "" {
			return eventsUnread
		}
		return workMayBeKilled
	}
	return workNotKilled
}

func killed(events []KubeletEvent, m member) bool {
	_, found := killOf(events, m)
	return found
}

// killOf returns the Event with which the kubelet began to kill the container's newest instance.
func killOf(events []KubeletEvent, m member) (KubeletEvent, bool) {
	c := m.newestReal()
	return lastEvent(events, func(e KubeletEvent) bool {
		// LastSeen is rounded down. In the instance's first second, it is the previous instance's
		// kill that made room for this one, unless a postStart hook failed at once.
		atOnce := e.aboutPostStart() && e.LastSeen.Equal(c.StartedAt.Truncate(time.Second))
		return e.Reason == "Killing" && e.Container == m.Name && (c.Attempt == 0 || atOnce || e.LastSeen.After(c.StartedAt)) && !e.cameAfter(m)
	})
}

// cameAfter reports whether the container had exited before the Event. When a container exits by itself,
// its postStart hook or its probe fails, and the kubelet records a kill of what is already gone.
func (e KubeletEvent) cameAfter(m member) bool {
	c := m.newestReal()
	if c.State != StateExited || c.FinishedAt.IsZero() {
		return false
	}
	hookDiedWithIt := c.FirstExecDiedWithIt && m.hasPostStart() && m.Lifecycle.PostStart.Exec != nil
	return e.FirstSeen.After(c.FinishedAt) || (e.aboutPostStart() && (hookDiedWithIt || e.LastSeen.After(c.FinishedAt)))
}

// aboutPostStart holds for Events that come at most once for an instance.
func (e KubeletEvent) aboutPostStart() bool {
	return e.Reason == "FailedPostStartHook" || e.Message == "FailedPostStartHook"
}

// stopsAll tells a kill of all the pod's containers from one for a probe, a hook or a change.
func (e KubeletEvent) stopsAll() bool { return strings.HasPrefix(e.Message, "Stopping container") }

// killRuledOut is for a container with no Event of a kill. That proves nothing if the Event may have been
// dropped. The warnings that come before a kill for a probe or a hook are rationed apart.
func (p *podView) killRuledOut(events []KubeletEvent, m member) bool {
	c := m.newestReal()
	inHook := m.hasPostStart() && !p.gotPastHook(c)
	otherCause := p.specChanged(m) || !c.inActive
	if !m.hasKillingProbe() && !inHook && !otherCause {
		return true
	}
	killFrom := c.FinishedAt.Add(-p.terminationTime() - minGraceSeconds*time.Second)
	switch {
	case !p.eventsKept(events, c):
		return false
	case p.eventsRationed(corev1.EventTypeNormal, killFrom):
		if otherCause || p.eventsRationed(corev1.EventTypeWarning, killFrom) {
			return false
		}
	// Later on, the Events that used the ration up may have expired before the warnings.
	case p.Now.Sub(c.FinishedAt) < leastEventLife:
		return true
	}
	own := filter(events, func(e KubeletEvent) bool { return e.Container == m.Name && !e.cameAfter(m) })
	return !slices.ContainsFunc(own, func(e KubeletEvent) bool { return e.aboutPostStart() && inHook }) &&
		!probeFailed(own, m.LivenessProbe, "Liveness", killFrom) && !probeFailed(own, m.StartupProbe, "Startup", killFrom)
}

// gotPastHook reports whether the kubelet went on to another container while this one still ran.
func (p *podView) gotPastHook(c instance) bool {
	return slices.ContainsFunc(p.instances, func(other instance) bool {
		return !other.StandIn && other.CreatedAt.After(c.StartedAt) && other.CreatedAt.Before(c.FinishedAt)
	})
}

// probeFailed reports whether the probe has failed often enough for a kill, and late enough.
func probeFailed(events []KubeletEvent, probe *corev1.Probe, kind string, killFrom time.Time) bool {
	failures := filter(events, func(e KubeletEvent) bool { return e.Reason == "Unhealthy" && strings.HasPrefix(e.Message, kind) })
	return probe != nil && len(failures) > 0 && timesRecorded(failures) >= int64(probe.FailureThreshold) &&
		!failures[len(failures)-1].LastSeen.Before(killFrom.Add(-settleTime))
}
