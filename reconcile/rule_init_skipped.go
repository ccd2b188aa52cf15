package reconcile

const causeInitContainerSkipped Cause = "InitContainerSkipped"

var initSkippedCauses = []Cause{causeInitContainerSkipped}

func initSkipped(r *ruleRun) []evidence {
	skipped := r.initialization().skipped
	running := filter(r.withRole(RoleMain), func(c container) bool { return c.newest().inActiveSandbox })
	if len(skipped) == 0 || len(running) == 0 || r.deleting() || r.terminal() || r.workFinished() {
		return nil
	}
	e := evidence{
		diagnosis: diagnosis{cause: causeInitContainerSkipped, containers: skipped, related: running},
		started:   r.clocks.track("skipped/"+string(r.Runtime.Active.ID), r.Runtime.Active.CreatedAt),
	}
	r.planEviction(&e)
	return []evidence{e}
}
