package reconcile

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// kubeletMargin is how long past their grace period a finished pod's sidecars stay the kubelet's.
	kubeletMargin = 10 * time.Second
	// slowAfter is when a container that may be merely slow is reported.
	slowAfter = 150 * time.Second

	useNativeSidecar = "Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends."
)

func sidecarsOutliveWork(p *podView, rule RuleInfo) []evidence {
	if p.beingEnded() {
		return nil
	}
	if !p.workFinished() {
		return slices.Concat(p.sidecarsFailedBeforeWorkEnds(), p.likelySidecars(), p.idleResultSidecar())
	}
	if len(p.sidecarsIn(sidecarSettled, sidecarHandingOver)) == len(p.withRole(RoleDeclaredSidecar)) {
		return p.kubeletLeftSidecars(rule)
	}
	starting := p.sidecarsIn(sidecarStarting)
	// The linger begins when the last sidecar has started.
	began := p.since("work/"+memberNames(starting), p.workEnded())
	switch {
	case p.workConfirmed():
		return p.declaredSidecarsHold(rule, began, starting)
	case len(starting) > 0:
		return []evidence{p.sidecarsStillStarting(began, starting)}
	}
	return nil
}

func (p *podView) sidecarsStillStarting(began time.Time, starting []member) evidence {
	return evidence{
		started: began, minAfter: slowAfter,
		facts:    fmt.Sprintf("The work has ended (%s), but the kubelet is still starting sidecar %s.", describeExits(p.withRole(RoleMain)), memberNames(starting)),
		obstacle: "podmedic waits until it has started or failed.",
		advice:   "See the pod's Events for a slow image pull, and the sidecar's postStart hook and startup probe.",
	}
}

// sidecarsFailedBeforeWorkEnds covers sidecars that have failed for good while the work runs on. When it
// ends, the kubelet fails the pod at once, so their stand-ins cannot wait until then.
func (p *podView) sidecarsFailedBeforeWorkEnds() []evidence {
	mains := p.withRole(RoleMain)
	if p.Runtime.Active == nil || !slices.ContainsFunc(mains, member.runs) || p.mayRestartAll() ||
		slices.ContainsFunc(mains, func(m member) bool { return p.restartsAfter(m, 0) }) {
		return nil
	}
	// An exit that the API shows was not part of the kubelet's ending of the pod.
	failed := filter(p.sidecarsIn(sidecarFailed, sidecarHalfPlaced), func(m member) bool {
		// The kubelet deletes the failed instance once a stand-in has exited.
		c, shown := m.newestReal(), m.status.State.Terminated
		dead := c.State == "" || (c.State == StateExited && c.ExitCode != 0)
		return !m.exitCounts && dead && shown != nil && shown.ExitCode != 0 &&
			!p.restartsAfter(m, shown.ExitCode) && !p.restartsAfter(m, 0)
	})
	if len(failed) == 0 {
		return nil
	}
	e := evidence{
		started: p.since("failed", p.lastExit()),
		facts: fmt.Sprintf("Sidecar %s has failed (exit code %d) and will not be restarted, which would fail the pod whatever the work's result.",
			memberNames(failed), failed[0].status.State.Terminated.ExitCode),
		advice: "See its log, and make it a native sidecar (an init container with restartPolicy: Always), which the kubelet restarts.", notKubelets: true,
	}
	p.planStandIns(&e, failed)
	return []evidence{e}
}

func (p *podView) declaredSidecarsHold(rule RuleInfo, began time.Time, starting []member) []evidence {
	mains := p.withRole(RoleMain)
	holding := p.sidecarsIn(sidecarRunning, sidecarCannotStart, sidecarFailed, sidecarHalfPlaced)
	// With nothing to hold it up, a pod fails anyway if its work has failed, or if the kubelet has seen all the exits.
	if (p.workFailed() || p.kubeletSeesAllExited()) && !slices.ContainsFunc(slices.Concat(holding, starting), p.holdsPod) {
		return nil
	}
	counted := filter(holding, func(m member) bool { return m.exitCounts && m.newestReal().MayRun() })
	e := evidence{started: began, advice: useNativeSidecar, notKubelets: true}
	exits, names := describeExits(mains), memberNames(slices.Concat(holding, starting))
	heldUp := fmt.Sprintf("(%s), but the pod is held up by sidecar %s.", exits, names)

	switch p.workKill = p.killOfWork(began, counted); p.workKill {
	case sidecarBeingKilled:
		e.allowance, e.facts = p.terminationTime()+kubeletMargin, "The work is finished "+heldUp
		e.obstacle, e.advice = "podmedic leaves it to the kubelet, which has begun to stop it.", stopByHand(p.running())
		return []evidence{e}
	case workKilled:
		e.facts = fmt.Sprintf("The kubelet killed the work (%s) and will not restart it, and the pod is held up by sidecar %s.", exits, names)
		e.obstacle = "podmedic will not finish the pod, which would then count as Succeeded."
		e.advice = "See the pod's Events for the probe or change behind that, and delete the pod."
		return []evidence{e}
	case workMayBeKilled:
		e.allowance, e.facts = p.linger(), "The work has ended "+heldUp
		e.obstacle = "podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out."
		e.advice = "See the work's log. If it was cut short, delete the pod. If not, stop the sidecar, whose exit code then counts. " + stopByHand(p.running())
		return []evidence{e}
	}

	p.lingering = p.wishes.lingerSet && p.linger() > 0
	lingered := len(starting) == 0 && p.reached(began.Add(p.linger()))
	// A sidecar that has failed has nothing to linger for, and the kubelet is about to act on its exit.
	failed := filter(p.sidecarsIn(sidecarFailed, sidecarHalfPlaced), func(m member) bool { return !m.newestReal().MayRun() || m.newestReal().ExitAnnounced })
	e.facts = "The work is finished " + heldUp
	switch {
	case len(failed) > 0 && p.awaitsKillEvent(began):
		p.wantStandIns(holding)
		if p.mayAct(rule) && p.workKill != eventsUnread {
			p.cover(filter(failed, func(m member) bool { return !p.restartsAfter(m, 0) }))
		}
		return nil
	// While that stand-in is being placed, the failure of another sidecar would go unseen. So the others linger on only if they were asked to.
	case len(failed) > 0 && !p.lingerAskedFor() && len(starting)+len(counted) == 0:
		p.planStandIns(&e, holding)
	case len(failed) > 0 && !lingered:
		e.facts = fmt.Sprintf("The work is finished (%s), and sidecar %s has failed.", exits, memberNames(failed))
		p.planStandIns(&e, failed)
	case len(starting) > 0:
		return []evidence{p.sidecarsStillStarting(began, starting)}
	case len(counted) > 0:
		e.allowance = p.linger()
		p.planCountedEnd(&e, counted, holding)
	default:
		e.allowance = p.linger()
		p.planStandIns(&e, holding)
	}
	if p.workKill == eventsUnread {
		e.remedy, e.obstacle = nil, p.eventsUnreadObstacle()
	}
	return []evidence{e}
}

// holdsPod reports whether the kubelet takes a container for running, waiting or due to restart.
func (p *podView) holdsPod(m member) bool {
	c := m.newest()
	return c.State != StateExited || m.runs() || p.restartsAfter(m, c.ExitCode)
}

// planCountedEnd stops sidecars whose exit code counts. If one has a liveness probe, that fails during the
// drain, and the kubelet runs the preStop hook a second time. Such a pod is handed over to the kubelet,
// and so is one that the kubelet may be evicting without an Event.
func (p *podView) planCountedEnd(e *evidence, counted, holding []member) {
	var instances []instance
	for _, m := range counted {
		if p.restartPolicy(m) != corev1.RestartPolicyNever || len(m.RestartPolicyRules) > 0 {
			e.obstacle = "podmedic cannot stop " + m.Name + ", because the kubelet could restart it: sidecar-exit Count needs restartPolicy: Never."
			e.advice = "Set " + AnnotationSidecarExit + ": Ignore."
			return
		}
		instances = append(instances, m.newestReal())
	}
	stopBegun := p.Pod.Annotations[AnnotationPreStopClaimed] != ""
	mayBeStopping := p.Lookups.Events != nil && slices.ContainsFunc(counted, member.hasPreStop) && p.eventsRationed(corev1.EventTypeNormal, p.workEnded())
	if !stopBegun && (mayBeStopping || slices.ContainsFunc(counted, func(m member) bool { return m.hasStandIn() || (m.hasPreStop() && m.LivenessProbe != nil) })) {
		p.planStandIns(e, holding)
		return
	}
	e.remedy = p.stopRemedy(instances, p.ownGrace(), true)
}

func (p *podView) planStandIns(e *evidence, targets []member) {
	remedy := &Remedy{Action: ActionStandIn, Step: "place a stand-in for " + memberNames(targets)}
	for _, m := range targets {
		switch {
		case p.restartsAfter(m, 0):
			e.obstacle = "No stand-in can be placed for " + m.Name + ", because the kubelet restarts it even after exit code 0."
			e.advice = "Make it a native sidecar, or give it restartPolicy: Never, with which " + AnnotationSidecarExit + ": Count also works."
			return
		// The kubelet orders a container's instances by their creation time.
		case !p.reached(m.newestReal().CreatedAt):
			e.obstacle = "No stand-in can be placed for " + m.Name + " yet, because the node's clock has been set back to before that sidecar's creation."
			e.advice = "podmedic will finish the pod once the clock has passed " + m.newestReal().CreatedAt.UTC().Format(time.RFC3339) + ". Check the node's time service."
			return
		}
		remedy.Targets = append(remedy.Targets, Target{Name: m.Name, ID: m.newest().ID, HandOver: m.exitCounts && m.newestReal().MayRun()})
	}
	e.remedy = remedy
	p.wantStandIns(targets)
	if _, tried := p.History.Failures[SidecarsOutliveWork]; tried && !slices.ContainsFunc(targets, func(m member) bool { return m.exitCounts }) {
		e.advice = "Where no stand-in can be placed, set " + AnnotationSidecarExit + ": Count (with restartPolicy: Never), and podmedic stops the sidecar itself."
	}
}

// kubeletLeftSidecars covers native sidecars, and declared ones that drain behind their stand-ins.
// Stopping them is the kubelet's job, until it is late.
func (p *podView) kubeletLeftSidecars(rule RuleInfo) []evidence {
	left := filter(p.withRole(RoleDeclaredSidecar, RoleNativeSidecar), member.runs)
	if len(left) == 0 {
		return nil
	}
	// The kubelet may begin well after the work has ended. The sidecars' hooks and grace period count from then.
	begun := p.kubeletSeesAllExited()
	stop := p.smallestStop()
	e := evidence{
		started:   p.since(fmt.Sprint("drain/", begun, "/", stop.stage), p.lastExit()),
		allowance: seconds(p.ownGrace()) + kubeletMargin,
		facts: fmt.Sprintf("The work is finished (%s), but the kubelet has not stopped sidecar %s within the grace period of %d s.",
			describeExits(p.withRole(RoleMain)), memberNames(left), p.ownGrace()),
		advice: stopByHand(stop.next),
		remedy: p.stopRemedy(stop.next, p.ownGrace(), stop.inHook),
	}
	if begun || stop.inHook || !p.worthLookup(rule.Rule, e.from().Add(rule.After)) {
		return []evidence{e}
	}
	switch events, _ := p.kubeletEvents(e.from()); {
	case p.pulling(events):
		return nil
	// It would have run no hook. Behind a stand-in, it may be pulling the image to restart the sidecar.
	case p.draining() || !p.pullRuledOut(events):
		e.remedy, e.obstacle = nil, "podmedic leaves it to the kubelet, which has not begun to end the pod and may be pulling an image."
	}
	return []evidence{e}
}
