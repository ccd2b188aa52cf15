package reconcile

import "slices"

// airflowSidecar keeps a task's result until Airflow has fetched it, and is then stopped by Airflow.
const airflowSidecar = "airflow-xcom-sidecar"

// lateWorkers begin their job when the main container ends: the output collectors of Argo Workflows,
// Airflow and Katib.
var lateWorkers = []string{"wait", "supervisor", airflowSidecar, "metrics-logger-and-collector", "metrics-collector"}

// reasonResultMayBeLost is the reason of the Event about a late worker that is ended as a sidecar.
const reasonResultMayBeLost = "ResultMayBeLost"

// lateWorkerWarnings tell of those that the remedy ends as sidecars, without time for their job.
func lateWorkerWarnings(r *ruleRun, remedy *Remedy) []Event {
	if remedy == nil || remedy.Rule != r.rule.Rule || r.lingerAskedFor() {
		return nil
	}
	var warnings []Event
	for _, target := range remedy.Targets {
		if slices.Contains(lateWorkers, target.Name) && r.containerNamed(target.Name).newestByKubelet().MayRun() {
			warnings = append(warnings, Event{Key: "late/" + target.Name, Reason: reasonResultMayBeLost, Message: resultMayBeLostMessage(target.Name)})
		}
	}
	return warnings
}

// resultNotCollected finds a task whose result Airflow has not come for.
func resultNotCollected(r *ruleRun) []evidence {
	sidecar := r.containerNamed(airflowSidecar)
	work := filter(r.withRole(RoleMain), func(c container) bool { return c.Name != airflowSidecar })
	if sidecar.role != RoleMain || !sidecar.runs() || !r.allFinished(work) {
		return nil
	}
	return []evidence{{
		diagnosis: diagnosis{cause: causeResultNotCollected, containers: []container{sidecar}, related: work},
		started:   r.clocks.track("result", r.workEnded()), minAfter: slowAfter,
	}}
}
