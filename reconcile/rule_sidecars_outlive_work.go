package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	causeSidecarStillRunning     Cause = "SidecarStillRunning"
	causeSidecarStillStarting    Cause = "SidecarStillStarting"
	causeSidecarFailed           Cause = "SidecarFailed"
	causeSidecarNotStopped       Cause = "SidecarNotStopped"
	causeWorkKilled              Cause = "WorkKilled"
	causeWorkMayBeKilled         Cause = "WorkMayBeKilled"
	causeUndeclaredSidecar       Cause = "UndeclaredSidecar"
	causeContainerOutlivesOthers Cause = "ContainerOutlivesOthers"
	causeResultNotCollected      Cause = "ResultNotCollected"
)

var sidecarsOutliveWorkCauses = []Cause{
	causeSidecarStillRunning, causeSidecarStillStarting, causeSidecarFailed, causeSidecarNotStopped,
	causeWorkKilled, causeWorkMayBeKilled, causeUndeclaredSidecar, causeContainerOutlivesOthers, causeResultNotCollected,
}

const (
	// kubeletMargin is how long past their grace period a finished pod's sidecars stay the kubelet's.
	kubeletMargin = 10 * time.Second
	// slowAfter is when a container that may be merely slow is reported.
	slowAfter = 150 * time.Second
)

func sidecarsOutliveWork(r *ruleRun) []evidence {
	if r.beingEnded() {
		return nil
	}
	if !r.workFinished() {
		return slices.Concat(sidecarsFailedBeforeWorkEnds(r), likelySidecars(r), resultNotCollected(r))
	}
	if len(r.sidecarsIn(sidecarSettled, sidecarHandingOver)) == len(r.withRole(RoleDeclaredSidecar)) {
		return sidecarsNotStopped(r)
	}
	starting := r.sidecarsIn(sidecarStarting)
	// The linger begins when the last sidecar has started.
	began := r.clocks.track(fmt.Sprint("work/", namesOf(starting)), r.workEnded())
	switch {
	case r.workConfirmed():
		return declaredSidecarsLeft(r, began, starting)
	case len(starting) > 0:
		return sidecarsStillStarting(began, starting)
	}
	return nil
}

// tendStandIns adds the steps that go with a stand-in, but are no remedy by themselves.
func tendStandIns(r *ruleRun, decision *Decision) {
	coverSidecarsThatFailWithTheWork(r)
	for _, c := range r.work.toCover {
		if !c.hasStandIn() && !r.traits.SpawnsAtCreate {
			decision.Cover = append(decision.Cover, Target{Name: c.Name, ID: c.newest().ID})
		}
	}
	decision.Discard = needlessStandIns(r)
	decision.Release = needlessHolders(r, decision.Remedy)
	decision.Events = append(decision.Events, lateWorkerWarnings(r, cmp.Or(decision.Remedy, decision.DryRun))...)
}

func sidecarsStillStarting(began time.Time, starting []container) []evidence {
	return []evidence{{diagnosis: diagnosis{cause: causeSidecarStillStarting, containers: starting}, started: began, minAfter: slowAfter}}
}

// sidecarsFailedBeforeWorkEnds finds sidecars that have failed for good while the work runs on. When it
// ends, the kubelet fails the pod at once (getPhase in pkg/kubelet/kubelet_pods.go), so their stand-ins
// cannot wait until then.
func sidecarsFailedBeforeWorkEnds(r *ruleRun) []evidence {
	mains := r.withRole(RoleMain)
	if r.Runtime.Active == nil || !slices.ContainsFunc(mains, container.runs) || r.mayRestartAll() ||
		slices.ContainsFunc(mains, func(c container) bool { return r.restartsAfter(c, 0) }) {
		return nil
	}
	// An exit that the API shows was not part of the kubelet's ending of the pod.
	failed := filter(r.sidecarsIn(sidecarFailed, sidecarHalfPlaced), func(c container) bool {
		// The kubelet deletes the failed instance once a stand-in has exited (pkg/kubelet/pod_container_deletor.go).
		inst, shown := c.newestByKubelet(), c.status.State.Terminated
		dead := inst.State == "" || (inst.State == StateExited && inst.ExitCode != 0)
		return !c.exitCounts && dead && shown != nil && shown.ExitCode != 0 &&
			!r.restartsAfter(c, shown.ExitCode) && !r.restartsAfter(c, 0)
	})
	if len(failed) == 0 {
		return nil
	}
	e := evidence{
		diagnosis: diagnosis{cause: causeSidecarFailed, containers: failed},
		started:   r.clocks.track("failed", r.lastExit()), beyondKubelet: true,
	}
	r.planStandIns(&e, failed)
	return []evidence{e}
}

// declaredSidecarsLeft is for a pod whose work the API shows as finished.
func declaredSidecarsLeft(r *ruleRun, began time.Time, starting []container) []evidence {
	left := r.sidecarsIn(sidecarRunning, sidecarCannotStart, sidecarFailed, sidecarHalfPlaced)
	unsettled := slices.Concat(left, starting)
	// With nothing to keep it alive, a pod fails anyway if its work has failed, or if the kubelet has seen all the exits.
	if (r.workFailed() || r.kubeletSeesAllExited()) && !slices.ContainsFunc(unsettled, r.keepsPodAlive) {
		return nil
	}
	counted := filter(left, func(c container) bool { return c.exitCounts && c.newestByKubelet().MayRun() })
	running := filter(r.running(), func(inst instance) bool { return slices.Contains(namesOf(unsettled), inst.Name) })
	e := evidence{
		diagnosis: diagnosis{cause: causeSidecarStillRunning, containers: unsettled, instances: running},
		started:   began, beyondKubelet: true,
	}
	switch r.work.kill = r.lookForKill(began, counted); r.work.kill {
	case sidecarBeingKilled:
		e.allowance, e.obstacle = r.terminationTime()+kubeletMargin, obstacle{kind: kubeletIsStopping}
		return []evidence{e}
	case workKilled:
		e.cause = causeWorkKilled
		return []evidence{e}
	case workMayBeKilled:
		e.cause, e.allowance = causeWorkMayBeKilled, r.trackLinger()
		return []evidence{e}
	}

	linger := r.trackLinger()
	r.work.lingering = r.options.lingerSet && linger > 0
	lingered := len(starting) == 0 && r.clocks.await(began.Add(linger))
	// A sidecar that has failed has nothing to linger for, and the kubelet is about to act on its exit.
	failed := filter(r.sidecarsIn(sidecarFailed, sidecarHalfPlaced), func(c container) bool {
		return !c.newestByKubelet().MayRun() || c.newestByKubelet().ExitAnnounced
	})
	switch {
	case len(failed) > 0 && !r.awaitKillEvent(began):
		r.wantStandIns(left)
		if r.mayAct() && r.work.kill != killUnknown {
			r.work.toCover = filter(failed, func(c container) bool { return !r.restartsAfter(c, 0) })
		} else if r.mayAct() {
			r.lookups.needs.Immediate = true
		}
		return nil
	// While that stand-in is being placed, the failure of another sidecar would go unseen. So the others
	// linger on only if they were asked to.
	case len(failed) > 0 && !r.lingerAskedFor() && len(starting)+len(counted) == 0:
		r.planStandIns(&e, left)
	case len(failed) > 0 && !lingered:
		e.diagnosis = diagnosis{cause: causeSidecarFailed, containers: failed}
		r.planStandIns(&e, failed)
	case len(starting) > 0:
		return sidecarsStillStarting(began, starting)
	case len(counted) > 0:
		e.allowance = linger
		r.planCountedEnd(&e, counted, left)
	default:
		e.allowance = linger
		r.planStandIns(&e, left)
	}
	if r.work.kill == killUnknown {
		e.withhold(obstacle{kind: eventsUnread, detail: r.lookups.failure()})
	}
	return []evidence{e}
}

// sidecarsNotStopped finds native sidecars, and declared ones that drain behind their stand-ins.
// Stopping them is the kubelet's job, until it is late.
func sidecarsNotStopped(r *ruleRun) []evidence {
	left := filter(r.withRole(RoleDeclaredSidecar, RoleNativeSidecar), container.runs)
	if len(left) == 0 {
		return nil
	}
	// The kubelet may begin well after the work has ended. The sidecars' hooks and grace period count from then.
	begun := r.kubeletSeesAllExited()
	stop := r.findSmallestStop()
	e := evidence{
		diagnosis: diagnosis{cause: causeSidecarNotStopped, containers: left, instances: stop.next, seconds: r.specGrace()},
		started:   r.clocks.track(fmt.Sprint("drain/", begun, "/", stop.stage), r.lastExit()),
		allowance: seconds(r.specGrace()) + kubeletMargin,
		remedy:    r.stopRemedy(stop.next, r.specGrace(), stop.inHook),
	}
	if begun || stop.inHook || !r.awaitLookup(e.from().Add(r.rule.After)) {
		return []evidence{e}
	}
	switch events, _ := r.lookups.requestEvents(e.from()); {
	case r.pulling(events):
		return nil
	// It would have run no hook. Behind a stand-in, it may be pulling the image to restart the sidecar.
	case r.draining() || !r.pullRuledOut(events):
		e.withhold(obstacle{kind: kubeletMayBePulling})
	}
	return []evidence{e}
}
