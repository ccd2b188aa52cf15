package reconcile

import (
	"fmt"
	"time"
)

func runtimeStalled(p *podView, _ RuleInfo) []evidence {
	var found []evidence
	add := func(key string, allowance time.Duration, facts string) {
		found = append(found, evidence{
			started: p.since("stalled/"+key, time.Time{}), allowance: allowance, facts: facts,
			advice: "On the node, see the runtime's log, and look for a hung shim or a process in state D. If the runtime's restart does not help, drain and reboot the node.",
		})
	}
	if p.Runtime.Unreadable == UnreadableTimeout {
		add("calls", 0, "The runtime's calls about this pod time out, although it answers others.")
	}
	for _, c := range p.running() {
		switch stop := p.History.Stops[c.ID]; {
		case stop.Ended >= maxStops:
			add("stop/"+string(c.ID), 0, fmt.Sprintf("Container %s (%s) still runs after %d stops.", c.Name, c.ID.Short(), stop.Ended))
		case c.ExitAnnounced:
			add("exit/"+string(c.ID), 0, fmt.Sprintf("The runtime announced the exit of container %s (%s), but its CRI status does not show it.", c.Name, c.ID.Short()))
		case stop.InFlight || stop.Ended > 0:
			// Behind a hung shim every read is answered, and each stop only times out. A hook
			// and then the signal may each use up the grace period.
			add("stop/"+string(c.ID), 2*seconds(max(p.grace(), p.ownGrace(), minGraceSeconds)),
				fmt.Sprintf("Container %s (%s) still runs, although podmedic has asked the runtime to stop it and its grace period is over.", c.Name, c.ID.Short()))
		}
	}
	return found
}
