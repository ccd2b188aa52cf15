package cleanup

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clienttesting "k8s.io/client-go/testing"

	fake "github.com/podmedic/podmedic/agent/internal/client/internal/fakecluster"
	"github.com/podmedic/podmedic/agent/internal/fleet"
	"github.com/podmedic/podmedic/reconcile"
)

const gate = reconcile.ConditionSandboxInitialized

func with(status corev1.ConditionStatus, kinds ...corev1.PodConditionType) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		for _, kind := range kinds {
			pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: kind, Status: status})
		}
	}
}

func gated(pod *corev1.Pod) {
	pod.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: gate}}
}

var stuck = with(corev1.ConditionTrue, reconcile.ConditionStuck, reconcile.ConditionFindings)

func yes() error { return nil }

// run returns the output on one line, and the error's text.
func run(t *testing.T, cluster fake.Cluster, confirm func() error) (out, failure string) {
	t.Helper()
	var written strings.Builder
	if err := Run(t.Context(), cluster.Clientset(), &written, confirm); err != nil {
		failure = err.Error()
	}
	return strings.Join(strings.Fields(written.String()), " "), failure
}

func expectContains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}

func expectPod(t *testing.T, cluster fake.Cluster, want *corev1.Pod) {
	t.Helper()
	got, err := cluster.Core.Pods(want.Namespace).Get(t.Context(), want.Name, metav1.GetOptions{})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("pod %s: %v\n%s", want.Name, err, diff)
	}
}

func writes(cluster fake.Cluster) []string {
	return slices.DeleteFunc(cluster.Requests(), func(r string) bool { return !strings.HasPrefix(r, "patch") && !strings.HasPrefix(r, "delete") })
}

func TestRemovesItsOwnAndNothingElse(t *testing.T) {
	others := func(pod *corev1.Pod) {
		pod.Annotations = map[string]string{"podmedic.io/sidecars": "proxy", "example.com/team": "data"}
		with(corev1.ConditionTrue, "example.com/Stuck", "notpodmedic.io/Stuck")(pod)
	}
	faulty := fake.Node("faulty", corev1.ConditionTrue)
	faulty.Status.Conditions = append(faulty.Status.Conditions, corev1.NodeCondition{Type: reconcile.ConditionNodeFault})
	evictions, heartbeat := fleet.NewPauseLease("", ""), fleet.NewPauseLease("", "")
	evictions.Name, heartbeat.Name = fleet.EvictionsLease, "faulty"
	cluster := fake.New(t, fake.Pod("stuck", "n", stuck, others), fake.Pod("healthy", "n"), fake.Agent("n", fake.Impostor), fake.DaemonSet(fake.Impostor),
		fake.Agent("n", fake.Evicted), faulty, fake.Node("sound", corev1.ConditionTrue), fleet.NewPauseLease("oncall", "\x1b[2J"), evictions, heartbeat)

	out, failure := run(t, cluster, yes)
	expectContains(t, out, "conditions of pod shop/stuck", "NodeFault of node faulty", "podmedic-pause", "by oncall", "off 1 pod and 1 node, and removed 2 Leases.")
	if failure != "" || len(writes(cluster)) != 4 || strings.Contains(out, "\x1b") {
		t.Errorf("got %q and %q after %v", out, failure, writes(cluster))
	}
	expectPod(t, cluster, fake.Pod("stuck", "n", others))
	if node, err := cluster.Core.Nodes().Get(t.Context(), "faulty", metav1.GetOptions{}); err != nil || !cmp.Equal(node, fake.Node("faulty", corev1.ConditionTrue)) {
		t.Errorf("got %v, %v", node, err)
	}

	if out, failure = run(t, cluster, func() error { return errors.New("asked") }); out != "There is nothing to remove." || failure != "" {
		t.Errorf("a second run: got %q, %q", out, failure)
	}
}

func TestLeavesTheConditionOfAReadinessGate(t *testing.T) {
	open, closed := with(corev1.ConditionTrue, gate), with(corev1.ConditionFalse, gate)
	cluster := fake.New(t, fake.Pod("serving", "n", gated, open, stuck), fake.Pod("closed", "n", gated, closed), fake.Pod("new", "n", gated),
		fake.Pod("ended", "n", gated, open, fake.Evicted), fake.Pod("ungated", "n", open))
	out, _ := run(t, cluster, yes)
	expectContains(t, out, "gate of pod shop/serving is open", "is closed", "shop/closed", "shop/new", "out of their templates")
	expectPod(t, cluster, fake.Pod("serving", "n", gated, open))
	expectPod(t, cluster, fake.Pod("closed", "n", gated, closed))
	expectPod(t, cluster, fake.Pod("ended", "n", gated, fake.Evicted))
	expectPod(t, cluster, fake.Pod("ungated", "n"))
}

func TestRefuses(t *testing.T) {
	unlabelled := func(pod *corev1.Pod) { pod.Labels = nil }
	for name, tc := range map[string]struct {
		object         runtime.Object
		verb, resource string
		want           string
	}{
		"a DaemonSet without pods":   {object: fake.DaemonSet(), want: "DaemonSet podmedic/podmedic"},
		"a DaemonSet elsewhere":      {object: fake.DaemonSet(fake.In("ops")), want: "DaemonSet ops/podmedic"},
		"an agent elsewhere":         {object: fake.Agent("n", fake.In("ops")), want: "pod ops/podmedic-n"},
		"an agent that is leaving":   {object: fake.Agent("n", fake.Deleted(time.Second, 600)), want: "may still run"},
		"an agent that has to start": {object: fake.Agent("n", fake.BadImage), want: "may still run"},
		"an agent without the label": {object: fake.Agent("n", unlabelled, fake.Reporting(fleet.Report{})), want: "may still run"},
		"unreadable DaemonSets":      {verb: "list", resource: "daemonsets", want: "cannot tell"},
		"unreadable pods":            {verb: "list", resource: "pods", want: "cannot tell"},
		"unreadable nodes":           {verb: "list", resource: "nodes", want: "could not list nodes"},
		"unreadable Leases":          {verb: "get", resource: "leases", want: "could not read the Lease"},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := fake.New(t, slices.DeleteFunc([]runtime.Object{fake.Pod("stuck", "n", stuck), tc.object}, func(o runtime.Object) bool { return o == nil })...)
			cluster.Forbid(tc.verb, tc.resource)
			out, failure := run(t, cluster, yes)
			expectContains(t, failure, "nothing was changed", tc.want)
			if out != "" || len(writes(cluster)) > 0 {
				t.Errorf("got %q after %v", out, writes(cluster))
			}
		})
	}
}

func TestWritesNothingAfterANoOrANewInstall(t *testing.T) {
	cluster := fake.New(t, fake.Pod("stuck", "n", stuck), fleet.NewPauseLease("oncall", ""))
	out, failure := run(t, cluster, func() error { return errors.New("declined") })
	expectContains(t, out+failure, "shop/stuck", "declined")

	_, failure = run(t, cluster, func() error {
		_, err := cluster.Clientset().AppsV1().DaemonSets("podmedic").Create(t.Context(), fake.DaemonSet(), metav1.CreateOptions{})
		return err
	})
	expectContains(t, failure, "still installed")
	if len(writes(cluster)) > 0 {
		t.Errorf("wrote %v", writes(cluster))
	}
}

func TestGoesOnPastPodsThatVanishOrAreRefused(t *testing.T) {
	cluster := fake.New(t, fake.Pod("deleted", "n", stuck), fake.Pod("replaced", "n", stuck), fake.Pod("refused", "n", stuck), fake.Pod("stays", "n", stuck))
	cluster.Intercept("patch", "pods", func(action clienttesting.Action) error {
		patch := action.(clienttesting.PatchAction)
		var sent corev1.Pod
		if err := json.Unmarshal(patch.GetPatch(), &sent); err != nil || string(sent.UID) != "pod-"+patch.GetName() || patch.GetSubresource() != "status" {
			t.Errorf("the patch is not of the status, or not tied to the UID: %s", patch.GetPatch())
		}
		switch patch.GetName() {
		case "replaced":
			return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "replaced", field.ErrorList{field.Invalid(field.NewPath("metadata", "uid"), sent.UID, "field is immutable")})
		case "refused":
			return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, "refused", field.ErrorList{field.Forbidden(field.NewPath("status"), "a policy says no")})
		}
		return nil
	})
	out, failure := run(t, cluster, func() error {
		return cluster.Core.Pods(fake.Namespace).Delete(t.Context(), "deleted", metav1.DeleteOptions{})
	})
	expectContains(t, out, "off 1 pod and", "2 objects had gone")
	expectContains(t, failure, "object shop/refused", "a policy says no")
	expectPod(t, cluster, fake.Pod("stays", "n"))
}
