package e2e

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

const (
	resultMayBeLost = "ResultMayBeLost"
	airflowSidecar  = "airflow-xcom-sidecar"
)

// lateCollectors have containers that begin their job when the work ends.
var lateCollectors = []scene.Scenario{
	{Name: "late-collectors", Play: collectorsAreSpared},
	{Name: "airflow-declared", Play: airflowDeclared},
	{Name: "airflow-undeclared", Play: airflowUndeclared},
}

func collectorsAreSpared(s *scene.Scene) {
	collectors := []string{"wait", "supervisor", "metrics-logger-and-collector", "metrics-collector"}
	save := s.Gate("save")
	pods := map[string]scene.Pod{}
	// Each has a pod of its own, since one that is spared would hold up the end for the others.
	for _, name := range collectors {
		collector := workload.Task(name, "trap 'note TERM; exit 1' TERM; gate save; note done")
		pods[name] = s.CreatePod(workload.NewPod(name, collector, work).Annotate("main", "work").Linger(0))
	}
	for _, pod := range pods {
		pod.Await(scene.Exited("work", 0))
	}

	s.Await(scene.AgentUp)
	awaitAgentsTurn(s)
	save()
	for name, pod := range pods {
		pod.AwaitOutcome(corev1.PodSucceeded)
		pod.ExpectNotes(name, start, done)
	}
}

// Airflow reads a task's result from the sidecar after the work has ended. A pod with a linger has allowed for that.
func airflowDeclared(s *scene.Scene) {
	task := func(name string) workload.Pod {
		return workload.NewPod(name, obedient(airflowSidecar), work).Sidecars(airflowSidecar)
	}
	hasty, patient := s.CreatePod(task("hasty")), s.CreatePod(task("patient").Linger(defaultLinger))
	hasty.Await(scene.Exited("work", 0))
	patient.Await(scene.Exited("work", 0))

	s.Await(scene.AgentUp)
	warning := hasty.AwaitEvent(resultMayBeLost)
	s.ExpectContains("the Event's type", warning.Type, corev1.EventTypeWarning)
	s.ExpectContains("the Event", warning.Message, airflowSidecar, "podmedic.io/linger")
	hasty.AwaitOutcome(corev1.PodSucceeded)
	patient.AwaitOutcome(corev1.PodSucceeded)

	s.Await(scene.Finale)
	hasty.ExpectOneEvent(resultMayBeLost)
	patient.ExpectNoEvent(resultMayBeLost)
}

// Airflow's pods have no owner, and its scheduler can lose track of one.
func airflowUndeclared(s *scene.Scene) {
	task := func(name string) workload.Pod { return workload.NewPod(name, obedient(airflowSidecar), work) }
	pods := []scene.Pod{s.CreatePod(task("plain")), s.CreatePod(task("main-is-named").Annotate("main", "work"))}
	for _, pod := range pods {
		awaitLateReport(s, pod, reports(sidecarsOutliveWork, airflowSidecar, "podmedic.io/linger"))
		pod.ExpectNotes(airflowSidecar, start)
	}
}
