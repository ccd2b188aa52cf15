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
	// killUnknown means that the Events have not been read.
	killUnknown
	workMayBeKilled
	workKilled
	// sidecarBeingKilled means that the kubelet is stopping a sidecar that podmedic was about to stop.
	sidecarBeingKilled
)

// lookForKill looks for a kill that would pass for success, and for one that a stop would cut into.
func (r *ruleRun) lookForKill(since time.Time, toStop []container) workKill {
	// Events expire. The condition is the lasting record.
	switch r.asWritten(ConditionWorkCompleted).reason {
	case reasonWorkKilled:
		return workKilled
	case reasonWorkMayBeKilled:
		return workMayBeKilled
	}
	mains := r.withRole(RoleMain)
	if r.workFailed() {
		mains = nil
	}
	if len(toStop) == 0 && !slices.ContainsFunc(mains, r.mayHaveBeenKilled) {
		return workNotKilled
	}
	events, read := r.lookups.requestEvents(since)
	if !read {
		return killUnknown
	}
	// A hook that dies with its container can fail before the runtime has dated the exit.
	surelyKilled := func(c container) bool {
		kill, found := killOf(events, c)
		return found && (!kill.aboutPostStart() || kill.LastSeen.IsZero() || c.newestByKubelet().FinishedAt.Sub(kill.LastSeen) > 2*time.Second)
	}
	switch {
	case slices.ContainsFunc(toStop, func(c container) bool { return killed(events, c) }):
		return sidecarBeingKilled
	case slices.ContainsFunc(mains, surelyKilled):
		return workKilled
	case slices.ContainsFunc(mains, func(c container) bool { return killed(events, c) || !r.ruleOutKill(events, c) }):
		// The doubt goes on record, so it must not come from a lookup that has merely failed.
		if r.lookups.failure() != "" {
			return killUnknown
		}
		return workMayBeKilled
	}
	return workNotKilled
}

func killed(events []KubeletEvent, c container) bool {
	_, found := killOf(events, c)
	return found
}

// killOf returns the Event with which the kubelet began to kill the container's newest instance.
func killOf(events []KubeletEvent, c container) (KubeletEvent, bool) {
	inst := c.newestByKubelet()
	return lastEvent(events, func(e KubeletEvent) bool {
		// LastSeen is rounded down. In the instance's first second, it is the previous instance's
		// kill that made room for this one, unless a postStart hook failed at once.
		atOnce := e.aboutPostStart() && e.LastSeen.Equal(inst.StartedAt.Truncate(time.Second))
		return e.Reason == "Killing" && e.Container == c.Name && (inst.Attempt == 0 || atOnce || e.LastSeen.After(inst.StartedAt)) && !e.cameAfter(c)
	})
}

// cameAfter reports whether the container had exited before the Event. When a container exits by itself,
// its postStart hook or its probe fails, and the kubelet records a kill of what is already gone
// (killContainer in pkg/kubelet/kuberuntime/kuberuntime_container.go).
func (e KubeletEvent) cameAfter(c container) bool {
	inst := c.newestByKubelet()
	if inst.State != StateExited || inst.FinishedAt.IsZero() {
		return false
	}
	hookDiedWithIt := inst.FirstExecDiedWithIt && c.hasPostStart() && c.Lifecycle.PostStart.Exec != nil
	return e.FirstSeen.After(inst.FinishedAt) || (e.aboutPostStart() && (hookDiedWithIt || e.LastSeen.After(inst.FinishedAt)))
}

// aboutPostStart holds for Events that come at most once for an instance.
func (e KubeletEvent) aboutPostStart() bool {
	return e.Reason == "FailedPostStartHook" || e.Message == "FailedPostStartHook"
}

// stopsAll tells a kill of all the pod's containers from one for a probe, a hook or a change.
func (e KubeletEvent) stopsAll() bool { return strings.HasPrefix(e.Message, "Stopping container") }

// ruleOutKill is for a container with no Event of a kill. That proves nothing if the Event may have been
// dropped. The warnings that come before a kill for a probe or a hook are rationed apart.
func (r *ruleRun) ruleOutKill(events []KubeletEvent, c container) bool {
	inst := c.newestByKubelet()
	inHook := c.hasPostStart() && !r.gotPastHook(inst)
	otherCause := r.specChanged(c) || !inst.inActiveSandbox
	if !c.hasKillingProbe() && !inHook && !otherCause {
		return true
	}
	killFrom := inst.FinishedAt.Add(-r.terminationTime() - minGraceSeconds*time.Second)
	switch {
	case !r.eventsKept(events, inst):
		return false
	case r.checkEventRation(corev1.EventTypeNormal, killFrom):
		if otherCause || r.checkEventRation(corev1.EventTypeWarning, killFrom) {
			return false
		}
	// Later on, the Events that used the ration up may have expired before the warnings.
	case r.Now.Sub(inst.FinishedAt) < leastEventLife:
		return true
	}
	own := filter(events, func(e KubeletEvent) bool { return e.Container == c.Name && !e.cameAfter(c) })
	return !slices.ContainsFunc(own, func(e KubeletEvent) bool { return e.aboutPostStart() && inHook }) &&
		!probeFailed(own, c.LivenessProbe, "Liveness probe failed", killFrom) && !probeFailed(own, c.StartupProbe, "Startup probe failed", killFrom)
}

// gotPastHook reports whether the kubelet went on to another container while this one still ran.
func (p *podModel) gotPastHook(inst instance) bool {
	return slices.ContainsFunc(p.instances, func(other instance) bool {
		return !other.StandIn && other.CreatedAt.After(inst.StartedAt) && other.CreatedAt.Before(inst.FinishedAt)
	})
}

// probeFailed reports whether the probe has failed often enough for a kill, and late enough.
func probeFailed(events []KubeletEvent, probe *corev1.Probe, saying string, killFrom time.Time) bool {
	failures := filter(events, func(e KubeletEvent) bool { return e.Reason == "Unhealthy" && strings.HasPrefix(e.Message, saying) })
	return probe != nil && len(failures) > 0 && timesRecorded(failures) >= int64(probe.FailureThreshold) &&
		!failures[len(failures)-1].LastSeen.Before(killFrom.Add(-settleTime))
}
