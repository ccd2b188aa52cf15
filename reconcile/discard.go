package reconcile

import (
	"slices"
	"time"
)

// holdAfterStandIn is how long a name stays held for a kubelet that may have seen a stand-in which is gone.
const holdAfterStandIn = 5 * time.Second

// needlessHolders names the containers that hold the name of a sidecar without a stand-in. The kubelet could not
// restart that sidecar, and its garbage collector would keep the holder and take the sidecar.
func needlessHolders(r *ruleRun, remedy *Remedy) (needless []ContainerID) {
	if !r.mayUndo() {
		return nil
	}
	for _, sandbox := range r.Runtime.Sandboxes() {
		for _, held := range sandbox.HeldNames {
			// A remedy may use the holder, and show the kubelet a stand-in. So the wait begins anew after each.
			aboutToBeUsed := remedy != nil && slices.ContainsFunc(remedy.Targets, func(target Target) bool { return target.Name == held.Sidecar })
			if aboutToBeUsed || slices.ContainsFunc(r.instances, func(inst instance) bool { return inst.StandIn && inst.Name == held.Sidecar }) {
				continue
			}
			if r.clocks.await(r.clocks.track("held/"+string(held.ID), time.Time{}).Add(holdAfterStandIn)) {
				needless = append(needless, held.ID)
			}
		}
	}
	return needless
}

// needlessStandIns names the stand-ins that nothing needs any more. Left in place, they would decide the
// pod's outcome.
func needlessStandIns(r *ruleRun) []ContainerID {
	if r.terminal() || !r.mayUndo() {
		return nil
	}
	var needless []ContainerID
	for _, c := range r.containers {
		if len(c.standIns) == 0 || c.newest().succeeded() || c.newest().State == StateRunning || slices.Contains(r.work.standInsWanted, c.Name) {
			continue
		}
		if c.role == RoleDeclaredSidecar && r.sidecarState(c) == sidecarHandingOver && !r.kubeletSeesAllExited() && !r.beingEnded() {
			continue
		}
		// A sidecar that runs gets a stand-in only after the API has shown the work's exit. So another agent is ahead of this one's watch.
		if sidecar := c.newestByKubelet(); sidecar.MayRun() && !sidecar.ExitAnnounced && r.workEndsUnseen() && !r.beingEnded() {
			continue
		}
		unstarted := filter(c.standIns, func(inst instance) bool { return inst.State == StateCreated })
		started := filter(c.standIns, func(inst instance) bool { return inst.State != StateCreated })
		// One that has done its job stays, unless it would end a pod whose sidecar still runs. So does the
		// last instance of all: without any, the kubelet would start the sidecar again.
		jobDone := len(started) > 0 && started[0].succeeded() && (r.beingEnded() || !c.newestByKubelet().MayRun())
		if jobDone || c.newestByKubelet().State == "" {
			started = nil
		}
		// Those that were started go while the others still hide them from the kubelet.
		for _, inst := range slices.Concat(started, unstarted) {
			needless = append(needless, inst.ID)
		}
	}
	return needless
}
