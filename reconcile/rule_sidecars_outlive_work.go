package reconcile

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// kubeletMargin is how long past their grace period a finished pod's sidecars stay the kubelet's.
const kubeletMargin = 10 * time.Second

func sidecarsOutliveWork(p *podView, rule RuleInfo) []evidence {
	if p.deleting() || p.terminal() || p.pastActiveDeadline() {
		return nil
	}
	if !p.workFinished() {
		return p.likelySidecars()
	}
	if holding := filter(p.withRole(RoleDeclaredSidecar), p.holdsPod); len(holding) > 0 {
		return p.declaredSidecarsHold(holding)
	}
	return p.kubeletLeftSidecars(rule)
}

// pastActiveDeadline reports whether the kubelet is failing the pod, which its status does not show
// until every container is down.
func (p *podView) pastActiveDeadline() bool {
	deadline, start := p.Pod.Spec.ActiveDeadlineSeconds, p.Pod.Status.StartTime
	return deadline != nil && start != nil && !p.Now.Before(start.Add(seconds(*deadline)))
}

// holdsPod reports whether the kubelet takes a declared sidecar for running, waiting or due to restart.
func (p *podView) holdsPod(m member) bool {
	c := m.newest()
	if c.State == StateExited {
		return p.restartsAfter(m, c.ExitCode)
	}
	return !c.StandIn || c.State == StateCreated
}

func (p *podView) declaredSidecarsHold(holding []member) []evidence {
	e := evidence{
		started:     p.since("work", p.workEnded()),
		facts:       fmt.Sprintf("The work is finished (%s), but the pod is held up by sidecar %s.", describeExits(p.withRole(RoleMain)), memberNames(holding)),
		advice:      "Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.",
		notKubelets: true,
	}
	counted := filter(holding, func(m member) bool { return p.wishes.sidecars[m.Name] == SidecarExitCount && m.runs() })
	switch kill := p.killOfWork(e.started, len(counted) > 0); {
	case kill == killedWithPod:
		return nil
	case kill == killedAlone:
		p.workKilled = true
		e.facts = fmt.Sprintf("The kubelet killed the work (%s) and will not restart it, and the pod is held up by sidecar %s.", describeExits(p.withRole(RoleMain)), memberNames(holding))
		e.obstacle = "podmedic will not finish the pod, which would then count as Succeeded."
		e.advice = "See the pod's Events for the probe or change behind that, and delete the pod."
		return []evidence{e}
	case len(counted) > 0:
		p.planCountedStop(&e, counted)
	default:
		p.planStandIns(&e, holding)
	}
	// Once a first step has been taken, the lingering is over, whatever the clock says after a restart.
	if !p.hasStandIn() && p.Pod.Annotations[AnnotationPreStopClaimed] == "" {
		e.allowance, p.lingering = p.wishes.linger, p.wishes.linger > 0
	}
	if p.out.Needs.Events > 0 && p.Lookups.Events == nil {
		e.remedy, e.obstacle = nil, "podmedic is not acting, because it has not read the pod's Events: "+quote(p.Lookups.Error)+"."
	}
	return []evidence{e}
}

type workKill int

const (
	notKilled workKill = iota
	// killedWithPod means that the kubelet is terminating the whole pod, and will give it its phase.
	killedWithPod
	killedAlone
)

// killOfWork looks for a sign that the main containers' exits were the kubelet's doing. That matters if
// it would pass for success, and before a stop, which must not cut into the kubelet's own termination.
func (p *podView) killOfWork(since time.Time, beforeStop bool) workKill {
	// Events expire. The condition is the lasting record.
	if p.condition(ConditionWorkCompleted).Reason == reasonWorkKilled {
		return killedAlone
	}
	mains := p.withRole(RoleMain)
	failed := slices.ContainsFunc(mains, func(m member) bool { return m.newest().ExitCode != 0 })
	if !beforeStop && (failed || !slices.ContainsFunc(mains, p.mayHaveBeenKilled)) {
		return notKilled
	}
	events, _ := p.kubeletEvents(since)
	for _, m := range mains {
		kill, killed := killOf(events, m)
		// The kubelet also stops every container to replace a dead sandbox, and the pod then lives on.
		if killed && kill.stopsAll() && m.newest().inActive {
			return killedWithPod
		}
		if killed && !failed {
			return killedAlone
		}
	}
	return notKilled
}

func (p *podView) planCountedStop(e *evidence, counted []member) {
	var instances []instance
	for _, m := range counted {
		if p.restartPolicy(m) != corev1.RestartPolicyNever || len(m.RestartPolicyRules) > 0 {
			e.obstacle = "podmedic cannot stop " + m.Name + ", because the kubelet could restart it: sidecar-exit Count needs restartPolicy: Never."
			e.advice = "Set " + AnnotationSidecarExit + ": Ignore."
			return
		}
		instances = append(instances, filter(m.instances, instance.MayRun)...)
	}
	e.remedy = p.stopRemedy(instances, p.ownGrace(), true)
}

func (p *podView) planStandIns(e *evidence, holding []member) {
	// A sidecar that has already failed for good would fail the pod. Its stand-in goes first, before
	// the kubelet can see the pod as done.
	failed := filter(p.withRole(RoleDeclaredSidecar), func(m member) bool {
		return !p.holdsPod(m) && m.newest().ExitCode != 0 && p.wishes.sidecars[m.Name] == SidecarExitIgnore
	})
	targets := slices.Concat(failed, holding)
	remedy := &Remedy{Action: ActionStandIn, Step: "place a stand-in for " + memberNames(targets)}
	for _, m := range targets {
		if p.restartsAfter(m, 0) {
			e.obstacle = "No stand-in can be placed for " + m.Name + ", because the kubelet restarts it even after exit code 0."
			e.advice = "Make it a native sidecar, or give it restartPolicy: Never, with which " + AnnotationSidecarExit + ": Count also works."
			return
		}
		remedy.Targets = append(remedy.Targets, Target{Name: m.Name, ID: m.newest().ID})
	}
	e.remedy = remedy
	if _, tried := p.History.Failures[SidecarsOutliveWork]; tried {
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
	// The kubelet writes one last status as it begins to terminate the pod, which may be well after the
	// work has ended. The sidecars' hooks and grace period count from then.
	begun := !slices.ContainsFunc(p.withRole(RoleMain, RoleDeclaredSidecar), func(m member) bool { return !m.apiShowsExit() })
	stop := p.smallestStop()
	e := evidence{
		started:   p.since(fmt.Sprint("drain/", begun, "/", stop.stage), p.lastExit()),
		allowance: seconds(p.ownGrace()) + kubeletMargin,
		facts: fmt.Sprintf("The work is finished (%s), but the kubelet has not stopped sidecar %s within the grace period of %d s.",
			describeExits(p.withRole(RoleMain)), memberNames(left), p.ownGrace()),
		advice: stopByHand(stop.next),
		remedy: p.stopRemedy(stop.next, p.ownGrace(), stop.inHook),
	}
	if !begun && p.excusedByPull(rule, e) {
		return nil
	}
	return []evidence{e}
}
