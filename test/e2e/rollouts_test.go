package e2e

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

var rollouts = []scene.Scenario{
	{Name: "rollout-mended", Play: rolloutMended},
	{Name: "rollout-not-waiting", Play: rolloutNotWaiting},
	{Name: "rollout-recovering", Play: rolloutRecovering},
}

var (
	brokenDB  = workload.Imageless("db")
	mendedDB  = obedient("db")
	noDBImage = waiting("db", "ErrImageNeverPull")
)

// The pod is Pending, so the API lets it go although its budget is spent.
func rolloutMended(s *scene.Scene) {
	set := createStatefulSet(s, "db", brokenDB, func(spec *appsv1.StatefulSetSpec) { spec.Replicas = new(int32(2)) })
	createBudget(s, "db", 2)
	wedged := set.first()
	wedged.Await(noDBImage)
	set.rollOut(mendedDB)
	s.Await(scene.Arranged)
	wedged.ExpectNever(scene.Terminating)

	s.Await(scene.AgentUp)
	wedged.Await(reports(rolloutBlocked, "StatefulSet db", "deploy/components/evict", "podManagementPolicy: Parallel"))
	expectEvictions(s, 0)

	s.Await(grantRights)
	wedged.Await(scene.Gone, scene.True(corev1.DisruptionTarget))
	set.awaitLater(2, scene.Ready)
	expectEvictions(s, 1)
}

// None of these pods would come back on another revision because of a rollout.
func rolloutNotWaiting(s *scene.Scene) {
	for name, strategy := range map[string]appsv1.StatefulSetUpdateStrategy{
		"on-delete":       {Type: appsv1.OnDeleteStatefulSetStrategyType},
		"below-partition": {RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{Partition: new(int32(1))}},
	} {
		set := createStatefulSet(s, name, brokenDB, func(spec *appsv1.StatefulSetSpec) { spec.UpdateStrategy = strategy })
		set.first().Await(noDBImage)
		set.rollOut(mendedDB)
	}
	createStatefulSet(s, "unmended", brokenDB).first().Await(noDBImage)

	s.Await(scene.Finale)
	s.ExpectNoAgentWrites()
}

// A database that replays its log is not Ready either, and an eviction would make it start over.
func rolloutRecovering(s *scene.Scene) {
	recovered := s.Gate("recovery")
	set := createStatefulSet(s, "db", workload.BusyServer("db", "gate recovery; "+workload.Listen, "exit 0").ReadinessProbe())
	slow := set.first()
	slow.Await(scene.Running("db"))
	set.rollOut(mendedDB)

	s.Await(scene.AgentUp)
	slow.Await(reports(rolloutBlocked, "may be recovering"))

	s.Await(replaceAgent)
	slow.ExpectNever(scene.Terminating)
	recovered()
	set.awaitLater(1, scene.Ready)
	expectEvictions(s, 0)
}
