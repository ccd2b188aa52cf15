// Package e2e tests the shipped agent on a real node. docs/testing.md is its manual.
package e2e

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// The reasons of the agent's Events and of Stuck. They are spelt out so that a renamed one fails here.
const (
	sidecarsOutliveWork  = "SidecarsOutliveWork"
	sidecarsNotSignalled = "SidecarsNotSignalled"
	graceExpired         = "GraceExpired"
	statusStale          = "StatusStale"
	invalidAnnotation    = "InvalidAnnotation"
)

// Short names for the notes in a container's journal.
const (
	start   = workload.Start
	preStop = workload.PreStop
	term    = workload.Term
	drained = workload.Drained
)

// hour is a grace period that no test outlasts: what ends within it was not ended by its expiry.
const hour = 3600

func TestMain(m *testing.M) {
	// A stage mostly waits on timers, so even two cores carry four. -parallel still overrides this.
	if err := flag.Set("test.parallel", "4"); err != nil {
		panic(err)
	}
	m.Run()
}

// beforeAndAfter is the plot of most stages: show the fault, deploy the agent, show the cure.
var beforeAndAfter = []scene.Step{scene.Arranged, scene.AgentUp, scene.Finale}

func TestCurrentKubelet(t *testing.T) {
	t.Parallel()
	stage := scene.NewStage(t, node.Options{KubeletConfig: promptEviction})
	stage.Run(t, beforeAndAfter, slices.Concat(
		heldJobs(basicJobs), heldJobs(outcomeJobs), heldJobs(sidecarStateJobs), heldJobs(annotatedJobs),
		liveJobs, killedWork, deletions, load, harmless, badAnnotations,
	)...)
}

// Kubelet 1.30.3 still waits for sidecars that never started, and containerd 1.6 has no CRI events.
func TestOldKubelet(t *testing.T) {
	if versionsChosen() {
		t.Skip("TestCurrentKubelet runs these scenarios on the chosen versions")
	}
	t.Parallel()
	stage := scene.NewStage(t, node.Options{Kubernetes: "1.30.3", Containerd: node.DebianContainerd})
	stage.Run(t, beforeAndAfter, slices.Concat(heldJobs(basicJobs), heldJobs(sidecarStateJobs), deletions)...)
}

// versionsChosen reports whether the environment asks for one kubelet and containerd throughout.
func versionsChosen() bool {
	return os.Getenv(node.KubernetesEnv) != "" || os.Getenv(node.ContainerdEnv) != ""
}
