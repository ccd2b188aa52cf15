package reconcile_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const day = 24 * time.Hour

// TestMain makes the properties repeatable. -rapid.seed and -rapid.checks try others.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "4000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// forEachRemedy checks a property of every input that leads to a remedy. It fails unless the inputs have
// led to the remedies of every rule, so that no property holds merely because nothing was tried.
func forEachRemedy(t *testing.T, property func(*rapid.T, reconcile.Input, *reconcile.Remedy)) {
	t.Parallel()
	seen := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		in := later(drawInput(t), pick(t, "wait", day, time.Minute))
		if remedy := reconcile.Decide(in).Remedy; remedy != nil {
			seen[string(remedy.Rule)+" "+string(remedy.Action)] = true
			property(t, in, remedy)
		}
	})
	for _, rule := range reconcile.Rules() {
		for _, action := range rule.Actions {
			if key := string(rule.Rule) + " " + string(action); !seen[key] && !t.Failed() && !testing.Short() {
				t.Errorf("no input led to %s", key)
			}
		}
	}
}

func TestHealthyPodCostsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		in := drawHealthy(t)
		if in.Pod.Status.Phase == corev1.PodRunning {
			if got := describe(reconcile.Decide(later(in, pick(t, "wait", 0, time.Minute, day))), start); got != "  nothing\n" {
				t.Fatal(got)
			}
			return
		}
		// One that is still starting is watched, and that is all.
		allowed := 10 * time.Minute
		if reconcile.Decide(in).Findings[0].Cause == "PostStartHookHangs" {
			allowed = 2 * time.Minute
		}
		d := reconcile.Decide(later(in, pick(t, "wait", 0, allowed-time.Second)))
		if d.Remedy != nil || len(d.Conditions)+len(d.Events) > 0 || d.Needs != (reconcile.Needs{}) {
			t.Fatal(describe(d, start))
		}
	})
}

func TestSlowDiskCostsTwoListsOfEvents(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node1", Containers: []corev1.Container{{Name: "app"}}, Volumes: []corev1.Volume{{Name: "disk"}}}}
	pod.Status = corev1.PodStatus{Phase: corev1.PodPending, StartTime: &metav1.Time{Time: start}}
	in := reconcile.Input{Pod: pod, Node: reconcile.Node{RuntimeName: "containerd", RuntimeMatches: true}}
	var listedAt []time.Duration
	for at := time.Duration(0); at < 10*time.Minute; at += 15 * time.Second {
		in.Now = start.Add(at)
		d, _ := reconcile.Settle(&in, func(needs reconcile.Needs) error {
			if needs.Events > 0 && (listedAt == nil || at-listedAt[len(listedAt)-1] >= needs.Events) {
				in.Lookups.Events, listedAt = &reconcile.KubeletEvents{}, append(listedAt, at)
			}
			return nil
		})
		in.History.Clocks = d.Clocks
	}
	if want := []time.Duration{2 * time.Minute, 6 * time.Minute}; !slices.Equal(listedAt, want) {
		t.Errorf("the Events were listed at %v, want %v", listedAt, want)
	}
}

func TestProhibitions(t *testing.T) {
	annotate := func(key, value string) func(*reconcile.Input) {
		return func(in *reconcile.Input) { in.Pod = in.Pod.DeepCopy(); in.Pod.Annotations[key] = value }
	}
	prohibitions := map[string]func(*reconcile.Input){
		"dry run":            func(in *reconcile.Input) { in.Policy.DryRun = true },
		"other namespace":    func(in *reconcile.Input) { in.Policy.Scope.Namespaces = []string{"batch"} },
		"other labels":       func(in *reconcile.Input) { in.Policy.Scope.Selector = "team=data" },
		"broken selector":    func(in *reconcile.Input) { in.Policy.Scope.Selector = "=" },
		"excluded namespace": func(in *reconcile.Input) { in.Policy.Scope.ExcludeNamespaces = []string{in.Pod.Namespace} },
		"the rules' scopes": func(in *reconcile.Input) {
			in.Policy.Rules = maps.Clone(in.Policy.Rules)
			for rule, policy := range in.Policy.Rules {
				policy.Scope = &reconcile.Scope{Namespaces: []string{"batch"}}
				in.Policy.Rules[rule] = policy
			}
		},
		"no configuration":  func(in *reconcile.Input) { in.Node.Hold = reconcile.HoldNoConfiguration },
		"paused":            func(in *reconcile.Input) { in.Node.Hold = reconcile.HoldPaused },
		"untested runtime":  func(in *reconcile.Input) { in.Policy, in.Node.RuntimeName, in.Fix = reconcile.Policy{}, "docker", nil },
		"unmatched runtime": func(in *reconcile.Input) { in.Node.RuntimeMatches = false },
		"runtime away":      func(in *reconcile.Input) { in.Runtime = reconcile.RuntimePod{Unreadable: reconcile.UnreadableRuntime} },
		"calls time out":    func(in *reconcile.Input) { in.Runtime = reconcile.RuntimePod{Unreadable: reconcile.UnreadableTimeout} },
		"API alone":         func(in *reconcile.Input) { in.Runtime = reconcile.RuntimePod{Unreadable: reconcile.UnreadableNoAccess} },
		"own pod":           func(in *reconcile.Input) { in.Node.AgentPod = in.Pod.UID },
		"foreign sandbox": func(in *reconcile.Input) {
			in.Runtime.Previous = append([]reconcile.Sandbox{{Foreign: true}}, in.Runtime.Previous...)
		},
		"static pod":       annotate(corev1.MirrorPodAnnotationKey, "hash"),
		"ignored":          annotate(reconcile.AnnotationIgnore, "True"),
		"wrong ignore":     annotate(reconcile.AnnotationIgnore, "yes"),
		"wrong annotation": annotate(reconcile.AnnotationLinger, "soon"),
	}
	forEachRemedy(t, func(t *rapid.T, in reconcile.Input, remedy *reconcile.Remedy) {
		for name, prohibit := range prohibitions {
			// A fix overrides none of these.
			for _, fix := range [][]reconcile.Rule{nil, {remedy.Rule}} {
				prohibited := in
				prohibited.Fix = fix
				prohibit(&prohibited)
				if d := reconcile.Decide(prohibited); d.Remedy != nil || len(d.Cover) > 0 || (len(d.Discard)+len(d.Release) > 0 && name != "paused") {
					t.Fatalf("%s, with a fix of %v: %s", name, fix, describe(d, start))
				}
			}
		}
	})
}

// A remedy is withheld if a lookup of its own rule has failed, and only then.
func TestFailedLookups(t *testing.T) {
	forEachRemedy(t, func(t *rapid.T, in reconcile.Input, remedy *reconcile.Remedy) {
		alone := in
		alone.Policy.Rules = map[reconcile.Rule]reconcile.RulePolicy{}
		for _, rule := range reconcile.Rules() {
			alone.Policy.Rules[rule.Rule] = reconcile.RulePolicy{Mode: reconcile.ModeDisabled}
		}
		alone.Policy.Rules[remedy.Rule] = in.Policy.Rules[remedy.Rule]
		own := reconcile.Decide(alone).Needs
		for _, tc := range []struct {
			failed reconcile.LookupFailures
			needed bool
		}{
			{reconcile.LookupFailures{}, own != reconcile.Needs{}},
			{reconcile.LookupFailures{Lease: "timeout"}, own.Lease > 0},
			{reconcile.LookupFailures{Events: "timeout"}, own.Events > 0},
			{reconcile.LookupFailures{Owner: "timeout"}, own.Owner > 0},
			{reconcile.LookupFailures{KubeletVersion: "timeout"}, own.KubeletVersion > 0},
		} {
			in.Lookups.Error, in.Lookups.Failed = "timeout", tc.failed
			d := reconcile.Decide(in)
			if withheld := d.Remedy == nil || d.Remedy.Rule != remedy.Rule; withheld != tc.needed {
				t.Fatalf("%+v, with the needs %+v: %s", tc.failed, own, describe(d, start))
			}
		}
	})
}

func TestKubeletGoesFirst(t *testing.T) {
	forEachRemedy(t, func(t *rapid.T, in reconcile.Input, _ *reconcile.Remedy) {
		check := func(name string, changed reconcile.Input) {
			// No kubelet ever finishes a declared sidecar, so none is waited for.
			d := reconcile.Decide(changed)
			if r := d.Remedy; r != nil && r.Action != reconcile.ActionStandIn && (r.Rule != d.Findings[0].Rule || d.Findings[0].Cause != "SidecarStillRunning") {
				t.Fatalf("%s: %s", name, describeRemedy(r))
			}
		}
		for name, lease := range map[string]*reconcile.Lease{
			"Lease not read":    nil,
			"renewal overdue":   {RenewedAt: in.Now, Overdue: true},
			"no renewal since":  {RenewedAt: start.Add(-time.Second)},
			"kubelet just back": {RenewedAt: in.Now, UpSince: in.Now},
		} {
			changed := in
			changed.Lookups.Lease = lease
			check(name, changed)
		}
		in.History.Clocks = nil
		check("agent just restarted", in)
	})
}

func instancesOf(in reconcile.Input, name string) []reconcile.Container {
	var instances []reconcile.Container
	for _, sandbox := range in.Runtime.Sandboxes() {
		instances = append(instances, sandbox.Containers...)
	}
	instances = slices.DeleteFunc(instances, func(c reconcile.Container) bool { return c.Name != name })
	slices.SortFunc(instances, func(a, b reconcile.Container) int { return int(b.Attempt) - int(a.Attempt) })
	return instances
}

func TestRemediesFitTheState(t *testing.T) {
	forEachRemedy(t, func(t *rapid.T, in reconcile.Input, remedy *reconcile.Remedy) {
		require := func(ok bool, what string) {
			if !ok {
				t.Fatalf("%s: %s", describeRemedy(remedy), what)
			}
		}
		pod, deleted := in.Pod, in.Pod.DeletionTimestamp != nil
		if remedy.Rule == reconcile.SidecarsOutliveWork {
			require(!deleted && in.Runtime.Active != nil, "the pod is deleted or has no active sandbox")
		}
		// The one remedy that does not wait for the work's end is the stand-in of a sidecar that is dead for good.
		sidecar := slices.DeleteFunc(instancesOf(in, "declared"), func(c reconcile.Container) bool { return c.StandIn })
		dead := remedy.Action == reconcile.ActionStandIn && pod.Spec.RestartPolicy == corev1.RestartPolicyNever && (len(sidecar) == 0 || sidecar[0].ExitCode != 0)
		if work := instancesOf(in, "main"); remedy.Rule == reconcile.SidecarsOutliveWork && (!dead || !slices.ContainsFunc(work, reconcile.Container.MayRun)) {
			require(len(work) > 0 && work[0].State == reconcile.StateExited && !slices.ContainsFunc(work, reconcile.Container.MayRun), "the work has not ended")
			require(pod.Spec.RestartPolicy == corev1.RestartPolicyNever || (pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && work[0].ExitCode == 0), "the work will be restarted")
		}
		switch remedy.Action {
		case reconcile.ActionStandIn:
			require(len(remedy.Targets) == 1 && remedy.Targets[0].Name == "declared", "a stand-in for other than the declared sidecar")
			shown := pod.Status.ContainerStatuses[len(pod.Status.ContainerStatuses)-2].State.Terminated != nil
			require(dead || shown, "the API does not show the work's exit")
		case reconcile.ActionDelete:
			require(deleted && in.Runtime.Stopped(), "the pod is not deleted and stopped")
			require(len(pod.Finalizers) == 0 || *pod.DeletionGracePeriodSeconds > 0, "only a finalizer holds it")
		case reconcile.ActionEvict:
			require(!deleted && pod.Spec.Priority == nil, "the pod is deleted or critical")
			require(len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].Kind != "Workflow", "nothing is known to re-create it")
			job := in.Lookups.Owner.Job
			require(pod.OwnerReferences[0].Kind != "Job" || (job.Status.Failed < *job.Spec.BackoffLimit && job.Spec.PodFailurePolicy == nil), "its Job may fail")
		case reconcile.ActionStop:
			for _, target := range remedy.Targets {
				stop, claimed := in.History.Stops[target.ID], strings.Contains(pod.Annotations[reconcile.AnnotationPreStopClaimed], string(target.ID))
				require(slices.ContainsFunc(instancesOf(in, target.Name), func(c reconcile.Container) bool { return c.ID == target.ID && c.MayRun() }), "it does not run")
				require(!stop.InFlight && stop.Ended < 2, "one stop too many")
				require(!target.PreStop || (!claimed && stop.Ended == 0), "a second hook")
				require(target.GraceSeconds >= 2, "less than 2 s of grace")
				require(deleted || in.Gone || target.GraceSeconds >= *pod.Spec.TerminationGracePeriodSeconds, "less than its grace period")
			}
		}
	})
}

func TestWritesAreOwnAndSettle(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		in := later(drawInput(t), day)
		in.Policy.DryRun = pick(t, "dry run", true, false)
		before, _ := json.Marshal(in)
		d := reconcile.Decide(in)
		if after, _ := json.Marshal(in); string(before) != string(after) {
			t.Fatal("Decide changed its input")
		}
		for _, c := range d.Conditions {
			if !strings.HasPrefix(string(c.Type), "podmedic.io/") || in.Gone {
				t.Fatalf("writes %s", c.Type)
			}
		}
		for _, f := range d.Findings {
			if f.Message != text.Clip(f.Message, 1024) {
				t.Fatalf("unsafe message %q", f.Message)
			}
		}
		if !d.WakeAt.IsZero() && !d.WakeAt.After(in.Now) {
			t.Fatalf("wakes at %s, which is past", d.WakeAt)
		}
		in.Pod, in.History.Clocks = withConditions(in.Pod, d.Conditions), d.Clocks
		if again := reconcile.Decide(in); !in.Gone && len(again.Conditions)+len(again.Events) > 0 {
			t.Fatalf("the same facts are written twice:\n%s", describe(again, start))
		}
	})
}

// Whatever Kubernetes and the node say of a pod, and whatever it is marked with, the findings are whole and safe to print.
func TestFindingsSurviveAnyWords(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		in := drawInput(t)
		drawTroubles(t, &in)
		in = later(in, pick(t, "wait", 0, time.Minute, day))
		d := reconcile.Decide(in)
		for _, f := range d.Findings {
			if f.Message != text.Clip(f.Message, 1024) || f.Message == "" || !strings.HasSuffix(f.Message, f.NextStep) {
				t.Fatalf("%s/%s: %q", f.Rule, f.Cause, f.Message)
			}
		}
		if d.Remedy != nil && (d.Remedy.Rule == reconcile.StartBlocked || d.Remedy.Rule == reconcile.NeverReady) {
			t.Fatal(describeRemedy(d.Remedy))
		}
		if outlook := reconcile.Outlook(in); outlook == "" || outlook != text.Clip(outlook, 1024) {
			t.Fatalf("the outlook of a pod that is not Ready: %q", outlook)
		}
	})
}

// FuzzAnnotations holds that no value of an annotation gets a remedy aimed at the work, and
// that a value which is warned of gets no remedy.
func FuzzAnnotations(f *testing.F) {
	keys := []string{
		reconcile.AnnotationSidecars, reconcile.AnnotationMain, reconcile.AnnotationSidecarExit, reconcile.AnnotationLinger,
		reconcile.AnnotationMinAvailable, reconcile.AnnotationIgnore, reconcile.AnnotationPreStopClaimed, "riskified.com/main_sidecars",
	}
	for i := range keys {
		for _, value := range []string{"", " Proxy,,", "work", "COUNT", "1h", "-1", "99999999999", hostile, strings.Repeat("é", 2000)} {
			f.Add(uint8(i), value)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, value string) {
		key := keys[int(which)%len(keys)]
		pod := &corev1.Pod{Spec: corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "work"}, {Name: "proxy"}}}}
		pod.UID, pod.Annotations = "uid", map[string]string{reconcile.AnnotationSidecars: "proxy"}
		pod.Annotations[key] = value
		runtime := reconcile.NewRuntimePod(withDefaults([]reconcile.Sandbox{{ID: "sandbox", Ready: true, Containers: []reconcile.Container{
			{ID: "work-0", State: reconcile.StateExited}, {ID: "proxy-0", State: reconcile.StateRunning},
		}}}))
		d := reconcile.Decide(later(reconcile.Input{
			Now: start, Pod: withStatuses(pod, runtime), Runtime: runtime, Node: reconcile.Node{RuntimeName: "containerd", RuntimeMatches: true},
			Policy:  reconcile.Policy{Sidecars: reconcile.SidecarPolicy{Markers: []reconcile.Marker{reconcile.MarkerControllerSidecars}}},
			Lookups: reconcile.Lookups{Events: &reconcile.KubeletEvents{}},
		}, day))
		for _, event := range d.Events {
			if event.Message != text.Clip(event.Message, 1024) {
				t.Errorf("unsafe message %q", event.Message)
			}
			if event.Reason == reconcile.ReasonInvalidAnnotation && d.Remedy != nil {
				t.Errorf("a remedy despite: %s", event.Message)
			}
		}
		if d.Remedy != nil && (len(d.Remedy.Targets) != 1 || d.Remedy.Targets[0].Name != "proxy") {
			t.Errorf("wrong target: %s", describeRemedy(d.Remedy))
		}
	})
}

// Anyone who may write the pod's status can put a command there.
func TestSingleLookRepeatsNoTextFromThePod(t *testing.T) {
	forged := []reconcile.Report{{Rule: reconcile.RolloutBlocked, Cause: "evil", Concerns: reconcile.Concerns{Volumes: []string{"evil"}}, Message: "Run: evil", NextStep: "Run: evil", Command: "evil"}}
	data, _ := json.Marshal(forged)
	pod := &corev1.Pod{}
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "StatefulSet", Name: "db", Controller: new(true)}}
	pod.Status.Conditions = []corev1.PodCondition{
		{Type: reconcile.ConditionStuck, Status: corev1.ConditionTrue, Message: reconcile.StuckMessage(forged)},
		{Type: reconcile.ConditionFindings, Status: corev1.ConditionTrue, Message: string(data)},
	}
	d := reconcile.Decide(reconcile.Input{Now: start, Pod: pod, FromTimestamps: true, Runtime: reconcile.RuntimePod{Unreadable: reconcile.UnreadableNoAccess}})
	if found, _ := json.Marshal(d.Findings); len(d.Findings) != 1 || strings.Contains(string(found), "evil") {
		t.Errorf("findings: %s", found)
	}
}
