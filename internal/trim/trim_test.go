package trim

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// label sets every string below the value to its own path, so that new fields of the API are covered too.
func label(v reflect.Value, path string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("@" + path)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		label(v.Elem(), path)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		label(v.Index(0), path)
	case reflect.Map:
		if v.Type() == reflect.TypeFor[map[string]string]() {
			v.Set(reflect.ValueOf(map[string]string{"key": "@" + path}))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				label(value, path+"."+field.Name)
			}
		}
	}
}

// survivors returns the paths of the strings that trimming leaves in an object.
func survivors[T any](t *testing.T, trim func(*T) *T) []string {
	t.Helper()
	object := new(T)
	label(reflect.ValueOf(object).Elem(), "")
	data, err := json.Marshal(trim(object))
	if err != nil {
		t.Fatal(err)
	}
	var left []string
	for part := range strings.SplitSeq(string(data), `"`) {
		if path, ok := strings.CutPrefix(part, "@."); ok {
			left = append(left, path)
		}
	}
	slices.Sort(left)
	return left
}

// paths returns each of the fields below each of the parents.
func paths(parents, fields string) []string {
	var all []string
	for parent := range strings.FieldsSeq(parents) {
		for field := range strings.FieldsSeq(fields) {
			all = append(all, parent+"."+field)
		}
	}
	return all
}

// Whatever is added here appears in snapshots, so docs/commands.md must own up to it.
func TestOnlyListedTextSurvives(t *testing.T) {
	identity := paths("ObjectMeta", "Name Namespace UID")
	for _, test := range []struct{ got, want []string }{
		{survivors(t, Pod), slices.Concat(identity,
			paths("ObjectMeta", "Finalizers Labels ResourceVersion"),
			paths("ObjectMeta.OwnerReferences", "APIVersion Kind Name UID"),
			paths("Spec", "NodeName PriorityClassName RestartPolicy ReadinessGates.ConditionType ResourceClaims.Name Volumes.Name Volumes.VolumeSource.Image.PullPolicy"),
			paths("Spec.EphemeralContainers.EphemeralContainerCommon", "Name"),
			paths("Spec.Containers Spec.InitContainers", `Name Image ImagePullPolicy ResizePolicy.ResourceName ResizePolicy.RestartPolicy
				RestartPolicy RestartPolicyRules.Action RestartPolicyRules.ExitCodes.Operator`),
			paths("Status", "Phase Reason ExtendedResourceClaimStatus.ResourceClaimName Conditions.Type Conditions.Status Conditions.Reason"),
			paths("Status.ContainerStatuses Status.InitContainerStatuses Status.EphemeralContainerStatuses",
				"Name ContainerID State.Terminated.Reason State.Waiting.Reason"),
		)},
		{survivors[batchv1.Job](t, Job), slices.Concat(identity,
			paths("Status.Conditions", "Type Status"), paths("Status.UncountedTerminatedPods", "Failed Succeeded"),
		)},
		{survivors[appsv1.StatefulSet](t, StatefulSet), slices.Concat(identity,
			paths("Spec", "PodManagementPolicy UpdateStrategy.Type"), paths("Status", "CurrentRevision UpdateRevision"),
		)},
	} {
		slices.Sort(test.want)
		if diff := cmp.Diff(test.want, test.got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestEventsAreTheKubeletsAndQuoteNoOutput(t *testing.T) {
	event := func(component, reason string, second int64) corev1.Event {
		return corev1.Event{
			Source: corev1.EventSource{Component: component}, Type: corev1.EventTypeWarning, Reason: reason, Message: "text",
			InvolvedObject: corev1.ObjectReference{FieldPath: "spec.containers{work}"}, LastTimestamp: metav1.Unix(second, 0),
		}
	}
	got := Events([]corev1.Event{
		event("kubelet", "FailedKillPod", 2), event("kubelet", "FailedPreStopHook", 1),
		event("kubelet", "MissingClusterDNS", 3), event("default-scheduler", "FailedScheduling", 4),
	})
	want := []reconcile.KubeletEvent{
		{Reason: "FailedPreStopHook", Container: "work", Warning: true, LastSeen: metav1.Unix(1, 0).Time},
		{Reason: "FailedKillPod", Message: "text", Container: "work", Warning: true, LastSeen: metav1.Unix(2, 0).Time},
	}
	if diff := cmp.Diff(want, got.Items); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEventsKeepWhatTellsOfAKill(t *testing.T) {
	second := metav1.Unix(1_800_000_000, 0)
	exact := second.Add(1234 * time.Microsecond)
	event := func(name, reason, message string) corev1.Event {
		return corev1.Event{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Source: corev1.EventSource{Component: "kubelet"},
			Reason: reason, Message: message, FirstTimestamp: second, Count: 3,
		}
	}
	got := Events([]corev1.Event{
		event(fmt.Sprintf("pod.%x", exact.UnixNano()), "Unhealthy", "Liveness probe failed: secret"),
		event("pod.abc", "Unhealthy", "(combined from similar events): Startup probe failed: secret"),
		event("a-uuid", "Unhealthy", "Readiness probe failed: Liveness probe failed"),
		event("pod", "DNSConfigForming", "text"),
	})
	want := &reconcile.KubeletEvents{
		Items: []reconcile.KubeletEvent{
			{Reason: "Unhealthy", Message: "Liveness probe failed", FirstSeen: exact, Count: 3},
			{Reason: "Unhealthy", Message: "Startup probe failed", FirstSeen: second.Time, Count: 3},
			{Reason: "Unhealthy", FirstSeen: second.Time, Count: 3},
		},
		Routine: []reconcile.KubeletEvent{{Reason: "DNSConfigForming", FirstSeen: second.Time, Count: 3}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
