package node

import (
	"context"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
)

func TestSlowPullsAndStarts(t *testing.T) {
	t.Parallel()
	n := New(t, Options{})
	run := func(name, image string, flags ...string) {
		t.Helper()
		_, err := n.Kubectl(t.Context(), append([]string{"run", name, "--image=" + image, "--restart=Never"}, flags...)...)
		must(t, err)
	}
	awaitPhase := func(name, phase string) {
		t.Helper()
		awaitKubectl(t, n, phase, "get", "pod", name, "-o=jsonpath={.status.phase}")
	}

	held := n.HeldImage()
	run("held", held.Name)
	must(t, wait.PollUntilContextTimeout(t.Context(), pollInterval, startTimeout, true, func(context.Context) (bool, error) {
		return held.PullBegun(), nil
	}))

	const delay = 5 * time.Second
	run("slow-pull", n.SlowImage(delay))
	awaitPhase("slow-pull", "Succeeded")
	pod, err := n.Client.CoreV1().Pods(metav1.NamespaceDefault).Get(t.Context(), "slow-pull", metav1.GetOptions{})
	must(t, err)
	if took := pod.Status.ContainerStatuses[0].State.Terminated.StartedAt.Sub(pod.CreationTimestamp.Time); took < delay {
		t.Errorf("the container started after %s, want a pull of %s first", took, delay)
	}

	// The second pull has overtaken the first.
	awaitPhase("held", "Pending")
	held.Release()
	awaitPhase("held", "Succeeded")

	// The kubelet creates a container only when the one before has started.
	const printUptime = `"image": "` + Image + `", "command": ["cut", "-d ", "-f1", "/proc/uptime"]`
	run("slow-start", Image, `--overrides={"spec": {"runtimeClassName": "`+SlowRuntimeClass+`",
		"containers": [{"name": "first", `+printUptime+`}, {"name": "second", `+printUptime+`}]}}`)
	awaitPhase("slow-start", "Succeeded")
	startOf := func(container string) time.Duration {
		log, err := n.Kubectl(t.Context(), "logs", "slow-start", "--container="+container)
		must(t, err)
		uptime, err := time.ParseDuration(log[:len(log)-1] + "s")
		must(t, err)
		return uptime
	}
	// Less than the second, since the first may have been late to read the clock.
	if gap := startOf("second") - startOf("first"); gap < 800*time.Millisecond {
		t.Errorf("the containers started %s apart, want a second", gap)
	}
}
