package reconcile

import (
	"fmt"
	"time"
)

func runtimeStalled(p *podView, _ RuleInfo) []evidence {
	var found []evidence
	add := func(key, facts string) {
		found = append(found, evidence{
			started: p.since("stalled/"+key, time.Time{}), facts: facts,
			advice: "On the node, see the runtime's log, and look for a hung shim or a process in state D. If the runtime's restart does not help, drain and reboot the node.",
		})
	}
	if p.Runtime.Unreadable == UnreadableTimeout {
		add("calls", "The runtime's calls about this pod time out, although it answers others.")
	}
	for _, c := range p.running() {
		switch stop := p.History.Stops[c.ID]; {
		case stop.Ended >= maxStops:
			add("stop/"+string(c.ID), fmt.Sprintf("Container %s (%s) still runs after %d stops.", c.Name, c.ID.Short(), stop.Ended))
		case c.ExitAnnounced:
			add("exit/"+string(c.ID), fmt.Sprintf("The runtime announced the exit of container %s (%s), but its CRI status does not show it.", c.Name, c.ID.Short()))
		}
	}
	return found
}
