package reconcile

import "slices"

// discardStandIns names the stand-ins that nothing needs any more. Left in place, they would decide the
// pod's outcome.
func (p *podView) discardStandIns(rule RuleInfo) {
	if p.terminal() || !p.mayAct(rule) {
		return
	}
	for _, m := range p.members {
		if len(m.standIns) == 0 || m.newest().succeeded() || m.newest().State == StateRunning || slices.Contains(p.standInsWanted, m.Name) {
			continue
		}
		if m.role == RoleDeclaredSidecar && p.sidecarState(m) == sidecarHandingOver && !p.kubeletSeesAllExited() && !p.beingEnded() {
			continue
		}
		unstarted := filter(m.standIns, func(c instance) bool { return c.State == StateCreated })
		started := filter(m.standIns, func(c instance) bool { return c.State != StateCreated })
		// One that has done its job stays, unless it would end a pod whose sidecar still runs. So does the
		// last instance of all: without any, the kubelet would start the sidecar again.
		jobDone := len(started) > 0 && started[0].succeeded() && (p.beingEnded() || !m.newestReal().MayRun())
		if jobDone || m.newestReal().State == "" {
			started = nil
		}
		// Those that were started go while the others still hide them from the kubelet. Otherwise the oldest
		// goes last, since its name keeps the kubelet from starting the sidecar again.
		for _, c := range slices.Concat(started, unstarted) {
			p.out.Discard = append(p.out.Discard, c.ID)
		}
	}
}
