package reconcile

import (
	"fmt"
	"slices"
	"time"
)

func strayContainer(p *podView, _ RuleInfo) []evidence {
	if p.Gone {
		return p.outlivesPod()
	}
	if p.deleting() {
		return nil // GraceExpired's matter
	}
	found := p.inPreviousSandbox()
	for _, m := range p.members {
		found = append(found, p.secondCopy(m)...)
	}
	return found
}

func (p *podView) outlivesPod() []evidence {
	next := p.nextInStopOrder()
	if len(next) == 0 {
		return nil
	}
	return []evidence{{
		started: p.since("gone", time.Time{}), allowance: seconds(p.grace()),
		facts: fmt.Sprintf("The API no longer has pod %s/%s, but its container %s still runs.",
			quote(p.Pod.Namespace), quote(p.Pod.Name), instanceNames(p.running())),
		advice: stopByHand(next),
		remedy: p.stopRemedy(next, p.grace(), false),
	}}
}

func (p *podView) inPreviousSandbox() []evidence {
	strays := filter(p.running(), func(c instance) bool { return !c.inActive && !p.memberOf(c).hasStandIn() })
	if len(strays) == 0 {
		return nil
	}
	e := evidence{
		started: p.since(fmt.Sprint("previous/", instanceIDs(strays), "/", p.Runtime.Active != nil), time.Time{}),
		facts:   fmt.Sprintf("Container %s runs in a previous sandbox of the pod.", instanceNames(strays)),
		advice:  stopByHand(strays),
		remedy:  p.stopRemedy(strays, p.ownGrace(), false),
	}
	// When a sandbox dies, the kubelet terminates its containers before it makes a new one.
	if p.Runtime.Active == nil {
		e.allowance = seconds(p.ownGrace())
	}
	return []evidence{e}
}

func (p *podView) secondCopy(m member) []evidence {
	copies := filter(m.instances, func(c instance) bool { return c.inActive && c.MayRun() })
	if len(copies) < 2 || m.hasStandIn() {
		return nil
	}
	e := evidence{
		started: p.since("copies/"+instanceIDs(copies)+"/"+string(m.apiID()), copies[0].StartedAt),
		facts:   fmt.Sprintf("Container %s runs %d times (%s).", m.Name, len(copies), instanceIDs(copies)),
	}
	if !slices.ContainsFunc(copies, func(c instance) bool { return c.ID == m.apiID() && c.State == StateRunning }) {
		e.obstacle, e.advice = "podmedic cannot tell which to keep, because the API names none that is known to run.", "Delete the pod."
		return []evidence{e}
	}
	strays := filter(copies, func(c instance) bool { return c.ID != m.apiID() })
	e.facts += " The API names " + m.apiID().Short() + "."
	e.advice, e.remedy = stopByHand(strays), p.stopRemedy(strays, p.ownGrace(), false)
	return []evidence{e}
}
