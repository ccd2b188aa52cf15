package reconcile

import "fmt"

func initSkipped(p *podView, rule RuleInfo) []evidence {
	skipped := p.initialization().skipped
	running := filter(p.withRole(RoleMain), func(m member) bool { return m.newest().inActive })
	if len(skipped) == 0 || len(running) == 0 || p.deleting() || p.terminal() || p.workFinished() {
		return nil
	}
	e := evidence{
		started: p.since("skipped/"+string(p.Runtime.Active.ID), p.Runtime.Active.CreatedAt),
		facts: fmt.Sprintf("The kubelet started %s in a new sandbox in which init container %s never ran, so whatever that sets up there, such as network rules, is missing.",
			memberNames(running), memberNames(skipped)),
		advice: "Delete the pod, so that it starts afresh.",
	}
	p.planEviction(&e, rule)
	return []evidence{e}
}
