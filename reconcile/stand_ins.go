package reconcile

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/room"
)

// planStandIns gives the evidence a stand-in for each of the sidecars as its remedy, or the reason why not.
func (r *ruleRun) planStandIns(e *evidence, sidecars []container) {
	remedy := &Remedy{Action: ActionStandIn}
	for _, c := range sidecars {
		switch {
		case r.restartsAfter(c, 0):
			e.withhold(obstacle{kind: sidecarAlwaysRestarts, container: c})
			return
		// The kubelet orders a container's instances by their creation time (containerStatusByCreated in
		// pkg/kubelet/kuberuntime/helpers.go).
		case !r.clocks.await(c.newestByKubelet().CreatedAt):
			e.withhold(obstacle{kind: clockSetBack, container: c})
			return
		}
		remedy.Targets = append(remedy.Targets, Target{Name: c.Name, ID: c.newest().ID, HandOver: c.exitCounts && c.newestByKubelet().MayRun()})
	}
	e.remedy = remedy
	r.wantStandIns(sidecars)
	// A stand-in that has been created has its memory already.
	needsRoom := func(c container) bool { return !slices.ContainsFunc(c.standIns, instance.takesMemory) }
	if r.traits.UsesPodCgroup && slices.ContainsFunc(sidecars, needsRoom) && r.roomForStandIns().StandIns() == 0 {
		why := obstacle{kind: noRoomForStandIn}
		if r.mayAct() && r.stopOnceCounted(sidecars) {
			why.kind = noRoomButCanStop
		}
		e.withhold(why)
	}
}

// stopOnceCounted reports whether sidecar-exit Count would end the sidecars without a stand-in.
// It does not foresee the rare hand-over of a pod whose Events are used up.
func (p *podModel) stopOnceCounted(sidecars []container) bool {
	return !slices.ContainsFunc(sidecars, func(c container) bool {
		return c.exitCounts || !c.runs() || c.needsHandOver() || !p.neverRestarts(c)
	})
}

func (c container) needsHandOver() bool {
	return c.hasStandIn() || (c.hasPreStop() && c.LivenessProbe != nil)
}

func (p *podModel) neverRestarts(c container) bool {
	return p.restartPolicy(c) == corev1.RestartPolicyNever && len(c.RestartPolicyRules) == 0
}

func (p *podModel) roomForStandIns() room.Room {
	return room.In(p.Pod, func(name string) bool {
		return slices.ContainsFunc(p.instances, func(inst instance) bool { return inst.Name == name && !inst.StandIn && inst.takesMemory() })
	})
}

func (inst instance) takesMemory() bool { return inst.State != StateExited }

// wantStandIns keeps the sidecars' stand-ins from being discarded.
func (r *ruleRun) wantStandIns(sidecars []container) {
	r.work.standInsWanted = append(r.work.standInsWanted, namesOf(sidecars)...)
}

// planCountedEnd stops sidecars whose exit code counts. If one has a liveness probe, that fails during the
// drain, and the kubelet runs the preStop hook a second time (killContainer in
// pkg/kubelet/kuberuntime/kuberuntime_container.go). Such a pod is handed over to the kubelet, and so is
// one that the kubelet may be evicting without an Event.
func (r *ruleRun) planCountedEnd(e *evidence, counted, all []container) {
	var instances []instance
	for _, c := range counted {
		if !r.neverRestarts(c) {
			e.withhold(obstacle{kind: countedSidecarRestarts, container: c})
			return
		}
		instances = append(instances, c.newestByKubelet())
	}
	stopBegun := r.Pod.Annotations[AnnotationPreStopClaimed] != ""
	mayBeStopping := r.lookups.Events != nil && slices.ContainsFunc(counted, container.hasPreStop) && r.checkEventRation(corev1.EventTypeNormal, r.workEnded())
	if !stopBegun && (mayBeStopping || slices.ContainsFunc(counted, container.needsHandOver)) {
		r.planStandIns(e, all)
		return
	}
	e.remedy = r.stopRemedy(instances, r.specGrace(), true)
}
