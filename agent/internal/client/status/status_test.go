package status

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	fakeapps "k8s.io/client-go/kubernetes/typed/apps/v1/fake"
	fakebatch "k8s.io/client-go/kubernetes/typed/batch/v1/fake"
	fakecore "k8s.io/client-go/kubernetes/typed/core/v1/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/podmedic/podmedic/reconcile"
)

var now = time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)

func ago(d time.Duration) metav1.Time { return metav1.NewTime(now.Add(-d)) }

func cluster(t *testing.T, objects ...runtime.Object) (Clients, *clienttesting.Fake) {
	t.Helper()
	tracker := clienttesting.NewObjectTracker(scheme.Scheme, scheme.Codecs.UniversalDecoder())
	for _, object := range objects {
		if err := tracker.Add(object); err != nil {
			t.Fatal(err)
		}
	}
	api := &clienttesting.Fake{}
	api.AddReactor("*", "*", clienttesting.ObjectReaction(tracker))
	return Clients{Core: &fakecore.FakeCoreV1{Fake: api}, Apps: &fakeapps.FakeAppsV1{Fake: api}, Batch: &fakebatch.FakeBatchV1{Fake: api}}, api
}

func find(t *testing.T, clients Clients) Report {
	t.Helper()
	report, err := Find(t.Context(), clients, Query{Now: now})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func wantPods(t *testing.T, report Report, want ...string) {
	t.Helper()
	var got []string
	for _, p := range report.Items {
		got = append(got, p.Name+" "+string(p.Rule)+" "+age(p.Since.Time, now))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("stuck pods (-want +got):\n%s", diff)
	}
}

func podOn(nodeName, name string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "batch", Name: name, CreationTimestamp: ago(5 * time.Hour)},
		Spec:       corev1.PodSpec{NodeName: nodeName},
	}
}

func withStuck(pod *corev1.Pod, value corev1.ConditionStatus, message string) *corev1.Pod {
	pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{
		Type: reconcile.ConditionStuck, Status: value, Reason: "GraceExpired", Message: message, LastTransitionTime: ago(time.Minute),
	})
	return pod
}

func deleted(pod *corev1.Pod, since time.Duration) *corev1.Pod {
	pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(ago(since-30*time.Second)), new(int64(30))
	return pod
}

func node(name string, ready corev1.ConditionStatus) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
	}
}

// rollout returns a StatefulSet whose rollout waits on its unscheduled pod.
func rollout() (*appsv1.StatefulSet, *corev1.Pod) {
	set := &appsv1.StatefulSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: "batch", Name: "db", UID: "set"},
		Spec: appsv1.StatefulSetSpec{
			Replicas:            new(int32(1)),
			PodManagementPolicy: appsv1.OrderedReadyPodManagement,
			UpdateStrategy:      appsv1.StatefulSetUpdateStrategy{Type: appsv1.RollingUpdateStatefulSetStrategyType, RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{}},
		},
		Status: appsv1.StatefulSetStatus{CurrentRevision: "db-old", UpdateRevision: "db-new"},
	}
	pod := podOn("", "db-0")
	pod.Labels = map[string]string{appsv1.StatefulSetRevisionLabel: "db-old", appsv1.PodIndexLabel: "0"}
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("StatefulSet"))}
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "Insufficient cpu"}}
	return set, pod
}

func TestMarkedPodsCostOneList(t *testing.T) {
	clients, api := cluster(t,
		withStuck(podOn("up", "stuck"), corev1.ConditionTrue, "GraceExpired: a\x1b[2J\tb\nStatusStale: \u009bc"),
		withStuck(podOn("up", "freed"), corev1.ConditionFalse, ""),
		podOn("up", "healthy"), podOn("", "pending"))
	report := find(t, clients)
	wantPods(t, report, "stuck GraceExpired 60s")
	if got, want := report.Items[0].Message, "GraceExpired: a\ufffd[2J b\nStatusStale: \ufffdc"; got != want {
		t.Errorf("the message is %q, want %q", got, want)
	}
	if len(api.Actions()) != 1 {
		t.Errorf("requests: %v", api.Actions())
	}
}

func TestFindingsAreFields(t *testing.T) {
	want := []reconcile.Report{{
		Rule: reconcile.GraceExpired, Cause: "ContainerStillRunning", Concerns: reconcile.Concerns{Containers: []string{"app"}},
		Action: reconcile.ActionStop, ActionAt: now.Add(time.Minute), NextStep: "Wait.", Message: "It runs. Wait.",
	}, {Rule: reconcile.StatusStale, Cause: "ExitNotShown", Message: "It is stale."}}
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	withData := func(pod *corev1.Pod) *corev1.Pod {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: reconcile.ConditionFindings, Status: corev1.ConditionTrue, Message: string(data)})
		return pod
	}
	clients, _ := cluster(t,
		withData(withStuck(podOn("up", "current"), corev1.ConditionTrue, reconcile.StuckMessage(want))),
		withData(withStuck(podOn("up", "rolled-back"), corev1.ConditionTrue, "GraceExpired: Something else.")))
	items := find(t, clients).Items
	got := items[0]
	top := reconcile.Report{Rule: got.Rule, Cause: got.Cause, Concerns: got.Concerns, Action: got.Action, ActionAt: got.ActionAt, NextStep: got.NextStep, Message: want[0].Message}
	if diff := cmp.Diff(want, got.Findings) + cmp.Diff(want[0], top); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if diff := cmp.Diff([]reconcile.Report{{Rule: reconcile.GraceExpired, Message: "Something else."}}, items[1].Findings); diff != "" {
		t.Errorf("with the data of an earlier finding (-want +got):\n%s", diff)
	}
}

func TestPodsOnLostNodes(t *testing.T) {
	held := deleted(podOn("gone", "gone"), 10*time.Minute)
	held.Finalizers = []string{"example.com/backup"}
	clients, api := cluster(t,
		node("up", corev1.ConditionTrue), node("down", corev1.ConditionUnknown), node("sick", corev1.ConditionFalse),
		deleted(podOn("up", "slow"), time.Hour),
		podOn("down", "not-deleted"),
		withStuck(deleted(podOn("down", "down"), 10*time.Second), corev1.ConditionTrue, "GraceExpired: old news"),
		deleted(podOn("sick", "sick-in-time"), 10*time.Second),
		deleted(podOn("sick", "sick-overdue"), 40*time.Second),
		held)
	report := find(t, clients)
	wantPods(t, report, "down NodeDown 10s", "gone NodeDown 10m", "sick-overdue NodeDown 40s")
	for i, want := range []string{"NoExecute\nGraceExpired: old news", "example.com/backup", "NotReady"} {
		if got := report.Items[i].Message; !strings.Contains(got, want) {
			t.Errorf("the message %q lacks %q", got, want)
		}
	}
	if got := len(api.Actions()); got != 5 {
		t.Errorf("%d requests, want one list and one for each of four nodes", got)
	}
}

func TestUnscheduledPodThatBlocksARollout(t *testing.T) {
	set, pod := rollout()
	clients, _ := cluster(t, set, pod)
	report := find(t, clients)
	wantPods(t, report, "db-0 RolloutBlocked 5h")
	if got := report.Items[0]; got.Owner != "StatefulSet/db" || got.Cause != "OutdatedPodNotScheduled" || !strings.Contains(got.Message, "Insufficient cpu") {
		t.Errorf("got %+v", got)
	}

	for name, change := range map[string]func(*appsv1.StatefulSet, *corev1.Pod){
		"scheduled":                          func(_ *appsv1.StatefulSet, p *corev1.Pod) { p.Spec.NodeName = "up" },
		"up to date":                         func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Status.UpdateRevision = "db-old" },
		"set is gone":                        func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Name = "other" },
		"set is new":                         func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.UID = "other" },
		"an earlier pod is not Ready either": func(s *appsv1.StatefulSet, p *corev1.Pod) { s.Spec.Replicas, p.Name = new(int32(2)), "db-1" },
		"OnDelete": func(s *appsv1.StatefulSet, _ *corev1.Pod) {
			s.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		},
	} {
		t.Run(name, func(t *testing.T) {
			set, pod := rollout()
			change(set, pod)
			clients, _ := cluster(t, set, pod)
			if report := find(t, clients); len(report.Items)+len(report.Warnings) > 0 {
				t.Errorf("got %+v", report)
			}
		})
	}
}

func TestMissingRights(t *testing.T) {
	forbid := func(action clienttesting.Action) (bool, runtime.Object, error) {
		return true, nil, apierrors.NewForbidden(action.GetResource().GroupResource(), "", errors.New("no role"))
	}
	set, pod := rollout()
	clients, api := cluster(t, set, pod, deleted(podOn("a", "a"), time.Hour),
		withStuck(deleted(podOn("b", "b"), time.Hour), corev1.ConditionTrue, ""))
	api.PrependReactor("get", "*", forbid)
	report := find(t, clients)
	wantPods(t, report, "b GraceExpired 60s")
	if len(report.Warnings) != 2 || len(api.Actions()) != 3 {
		t.Errorf("warnings: %q, requests: %v", report.Warnings, api.Actions())
	}

	api.PrependReactor("list", "pods", forbid)
	if _, err := Find(t.Context(), clients, Query{}); !apierrors.IsForbidden(err) {
		t.Errorf("without the right to list pods, the error is %v", err)
	}
}
