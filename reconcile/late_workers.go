package reconcile

import (
	"fmt"
	"slices"
)

// airflowSidecar keeps a task's result until Airflow has fetched it, and is then stopped by Airflow.
const airflowSidecar = "airflow-xcom-sidecar"

// lateWorkers begin their job when the main container ends: the output collectors of Argo Workflows,
// Airflow and Katib.
var lateWorkers = []string{"wait", "supervisor", airflowSidecar, "metrics-logger-and-collector", "metrics-collector"}

// reasonResultMayBeLost is the reason of the Event about a late worker that is ended as a sidecar.
const reasonResultMayBeLost = "ResultMayBeLost"

// warnOfLateWorkers tells of one that the pod names as a sidecar without giving it time for its job.
func (p *podView) warnOfLateWorkers(remedy *Remedy) {
	if remedy == nil || remedy.Rule != SidecarsOutliveWork || p.lingerAskedFor() {
		return
	}
	for _, target := range remedy.Targets {
		if slices.Contains(lateWorkers, target.Name) && p.memberNamed(target.Name).newestReal().MayRun() {
			p.out.Events = append(p.out.Events, Event{Key: "late/" + target.Name, Reason: reasonResultMayBeLost, Message: fmt.Sprintf(
				"Container %s is declared a sidecar, so it is ended soon after the work. But it holds the work's result, which is lost if it has not been collected by then. "+
					"Give it time with the annotation %s: 10m, or do not declare it.", target.Name, AnnotationLinger)})
		}
	}
}

// idleResultSidecar reports a task whose result Airflow has not come for.
func (p *podView) idleResultSidecar() []evidence {
	sidecar := p.memberNamed(airflowSidecar)
	work := filter(p.withRole(RoleMain), func(m member) bool { return m.Name != airflowSidecar })
	if sidecar.role != RoleMain || !sidecar.runs() || !p.allFinished(work) {
		return nil
	}
	declare := fmt.Sprintf("%s: %s", AnnotationSidecars, airflowSidecar)
	if p.wishes.mainNamed {
		declare += " in place of " + AnnotationMain
	}
	return []evidence{{
		started: p.since("result", p.workEnded()), minAfter: slowAfter,
		facts:    fmt.Sprintf("The task is finished (%s), but %s still waits for Airflow to collect its result.", describeExits(work), airflowSidecar),
		obstacle: "podmedic does not end it, since the result would be lost.",
		advice:   fmt.Sprintf("Check that Airflow still follows the task. To end such pods in good time, annotate them with %s, and with %s: 10m.", declare, AnnotationLinger),
	}}
}
