package reconcile

import "time"

const (
	causeRuntimeCallsTimeOut Cause = "RuntimeCallsTimeOut"
	causeStopHasNoEffect     Cause = "StopHasNoEffect"
	causeExitNotConfirmed    Cause = "ExitNotConfirmed"
)

var runtimeStalledCauses = []Cause{causeRuntimeCallsTimeOut, causeStopHasNoEffect, causeExitNotConfirmed}

func runtimeStalled(r *ruleRun) []evidence {
	var found []evidence
	add := func(cause Cause, key ContainerID, allowance time.Duration, instances ...instance) {
		found = append(found, evidence{
			diagnosis: diagnosis{cause: cause, containers: r.containersOfInstances(instances), instances: instances},
			started:   r.clocks.track(string(cause)+"/"+string(key), time.Time{}), allowance: allowance,
		})
	}
	if r.Runtime.Unreadable == UnreadableTimeout {
		add(causeRuntimeCallsTimeOut, "", 0)
	}
	for _, inst := range r.running() {
		switch stop := r.history.Stops[inst.ID]; {
		case stop.Ended >= maxStops:
			add(causeStopHasNoEffect, inst.ID, 0, inst)
			found[len(found)-1].stopsExhausted = true
		case inst.ExitAnnounced:
			add(causeExitNotConfirmed, inst.ID, 0, inst)
		case stop.InFlight || stop.Ended > 0:
			// Behind a hung shim every read is answered, and each stop only times out. A hook
			// and then the signal may each use up the grace period.
			add(causeStopHasNoEffect, inst.ID, 2*seconds(max(r.grace(), r.specGrace(), minGraceSeconds)), inst)
		}
	}
	return found
}
