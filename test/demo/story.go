package main

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/podmedic/podmedic/test/internal/testagent"
)

//go:embed stuck.yaml
var stuckManifests []byte

const jobPods = "--selector=job-name=report"

func getStuck(ctx context.Context, t *terminal) {
	t.show(ctx, "get", "nodes")

	t.say(`A Job whose "proxy" outlives its "work", and a pod that ignores SIGTERM.`)
	if t.err == nil {
		t.err = os.WriteFile(filepath.Join(t.node.Dir(), "stuck.yaml"), stuckManifests, 0o644)
	}
	t.show(ctx, "apply", "-f", "stuck.yaml")
	t.await(ctx, "serving", "logs", "deaf")

	t.say("Delete that pod, then again with 2 seconds of grace instead of its hour.")
	t.show(ctx, "delete", "pod", "deaf", "--wait=false")
	t.await(ctx, "ignoring SIGTERM", "logs", "deaf")
	t.show(ctx, "delete", "pod", "deaf", "--wait=false", "--grace-period=2")
	t.await(ctx, "Completed", "get", "pods", jobPods, "-o=jsonpath={..state.terminated.reason}")
	t.pause(ctx, 6*time.Second)

	t.say("Both are stuck: the work is done and the 2 seconds are over, but nothing ends.")
	t.show(ctx, "get", "jobs,pods")
}

func deploy(ctx context.Context, t *terminal) {
	if t.err != nil {
		return
	}
	t.say("Deploying podmedic from dist/podmedic-image.tar.")
	prompt("apply", "-k", "deploy")
	_, t.err = testagent.Deploy(ctx, t.node, testagent.Options{})
	t.show(ctx, "rollout", "status", "daemonset/podmedic", "--namespace="+testagent.Namespace, "--timeout=2m")
}

func showFreed(ctx context.Context, t *terminal) {
	t.say("podmedic finishes the Job.")
	t.show(ctx, "wait", "job/report", "--for=condition=Complete", "--timeout=2m")
	t.showPart(ctx, conditionsAndEvents, "describe", "pods", jobPods)

	t.say("The proxy had its hook, one signal and time to drain.")
	t.show(ctx, "logs", jobPods, "--container=proxy")

	t.say("It stops the deleted pod too, once the kubelet has had its chance.")
	t.show(ctx, "wait", "pod/deaf", "--for=delete", "--timeout=2m")
	t.show(ctx, "get", "events", "--field-selector=involvedObject.name=deaf,source=podmedic")
	t.show(ctx, "get", "jobs,pods")
}

// conditionsAndEvents cuts "kubectl describe pod" down to the sections that podmedic adds to.
func conditionsAndEvents(description string) string {
	var kept strings.Builder
	keep := false
	for line := range strings.Lines(description) {
		if !strings.HasPrefix(line, " ") {
			section, _, _ := strings.Cut(line, ":")
			keep = slices.Contains([]string{"Name", "Status", "Conditions", "Events"}, section)
		}
		if keep {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
