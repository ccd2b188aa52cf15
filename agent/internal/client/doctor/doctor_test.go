package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	fake "github.com/podmedic/podmedic/agent/internal/client/internal/fakecluster"
	"github.com/podmedic/podmedic/agent/internal/fleet"
	"github.com/podmedic/podmedic/reconcile"
)

type objects = []runtime.Object

func reporting(changes ...func(*fleet.Report)) func(*corev1.Pod) {
	report := fleet.Report{Version: "v0.2.0", Runtime: "containerd", Modes: map[reconcile.Rule]reconcile.Mode{
		"SidecarsOutliveWork": reconcile.ModeAct, "GraceExpired": reconcile.ModeAct,
	}}
	for _, change := range changes {
		change(&report)
	}
	return fake.Reporting(report)
}

func dryRun(r *fleet.Report) { r.DryRun = true }

func failing(name fleet.CheckName, blocking bool, problem string) func(*fleet.Report) {
	return func(r *fleet.Report) {
		r.Faults = append(r.Faults, fleet.Check{Name: name, Problem: problem, Cure: "Mend it.", Blocking: blocking})
	}
}

var notReady = fake.NotReadyFor(time.Minute)

func crashed(ago time.Duration, reason string, code int32) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses[0].LastTerminationState.Terminated = &corev1.ContainerStateTerminated{
			FinishedAt: fake.Ago(ago), Reason: reason, ExitCode: code, Message: "Starting\npodmedic: no such socket\n",
		}
	}
}

func justStarted(pod *corev1.Pod) {
	pod.Status.ContainerStatuses[0].State.Running.StartedAt = fake.Ago(time.Second)
}

func linuxNode(name string, changes ...func(*corev1.Node)) *corev1.Node {
	n := fake.Node(name, corev1.ConditionTrue)
	n.Labels = map[string]string{corev1.LabelOSStable: "linux", "pool": "main"}
	for _, change := range changes {
		change(n)
	}
	return n
}

func silent(n *corev1.Node) { n.Status.Conditions[0].Status = corev1.ConditionUnknown }

func windows(n *corev1.Node) { n.Labels[corev1.LabelOSStable] = "windows" }

func tainted(key string) func(*corev1.Node) {
	return func(n *corev1.Node) { n.Spec.Taints = []corev1.Taint{{Key: key, Effect: corev1.TaintEffectNoSchedule}} }
}

// on returns a node with an agent.
func on(name string, changes ...func(*corev1.Pod)) objects {
	return objects{linuxNode(name), fake.Agent(name, changes...)}
}

func installed(config string) objects {
	return objects{
		fake.DaemonSet(func(pod *corev1.Pod) {
			pod.Spec.NodeSelector, pod.Spec.Tolerations = map[string]string{"pool": "main"}, []corev1.Toleration{{Key: "gpu", Operator: corev1.TolerationOpExists}}
		}),
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "podmedic", Name: "podmedic"}, Data: map[string]string{"config.yaml": config}},
	}
}

func paused(reason string) *coordinationv1.Lease {
	lease := fleet.NewPauseLease("oncall@example.com", reason)
	lease.CreationTimestamp = metav1.Date(2026, 3, 1, 2, 30, 0, 0, time.UTC)
	return lease
}

func evictionRecord(list string) *coordinationv1.Lease {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: fleet.LeaseNamespace, Name: fleet.EvictionsLease, Annotations: map[string]string{fleet.AnnotationEvictions: list},
	}}
}

func evicted(agoByPod map[types.UID]time.Duration) *coordinationv1.Lease {
	var all []fleet.Eviction
	for pod, ago := range agoByPod {
		// A second attempt on a pod does not count.
		all = append(all, fleet.Eviction{Pod: pod, At: fake.Ago(ago).Time}, fleet.Eviction{Pod: pod, At: fake.Ago(ago).Time})
	}
	list, _ := json.Marshal(all)
	return evictionRecord(string(list))
}

func examine(t *testing.T, cluster fake.Cluster) (Report, string) {
	t.Helper()
	report, err := Examine(t.Context(), cluster.Clientset(), "", fake.Now, func(string) {})
	var printed strings.Builder
	if err := errors.Join(err, report.Print(&printed, false)); err != nil {
		t.Fatal(err)
	}
	return report, printed.String()
}

// expect takes the problems as "Cause node node, Cause node".
func expect(t *testing.T, cluster fake.Cluster, health Health, problems string, shown ...string) {
	t.Helper()
	report, printed := examine(t, cluster)
	var got []string
	for _, p := range report.Problems {
		got = append(got, strings.Join(append([]string{string(p.Cause)}, p.Nodes...), " "))
		if !slices.Contains(causes, p.Cause) || p.Fault && p.Cure == "" && p.Cause != causeReadFails {
			t.Errorf("a problem has no rank or no cure: %+v", p)
		}
	}
	if report.Health != health || strings.Join(got, ", ") != problems || (report.Err() != nil) != (health == HealthFault) {
		t.Errorf("got %s with %q, want %s with %q:\n%s", report.Health, got, health, problems, printed)
	}
	for _, part := range shown {
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), part) {
			t.Errorf("want %q in:\n%s", part, printed)
		}
	}
}

// Each case stands beside the sound node a.
func TestJudgement(t *testing.T) {
	const badFile = "/etc/podmedic-fleet/config.yaml:3: dryRunn: unknown key"
	another := func(pod *corev1.Pod) { pod.Name += "-old" }
	for name, tc := range map[string]struct {
		config   string
		objects  objects
		health   Health
		problems string
		shown    []string
	}{
		"sound": {health: HealthOK, shown: []string{
			"Health: OK", "1 of 1 ready", "1 of 1 watched", "Not paused", "Dry run: Off", "v0.2.0 on containerd", "Act: GraceExpired, SidecarsOutliveWork.",
			"all namespaces", "0 in the last 10 minutes, of a budget of 10",
		}},
		"paused":            {objects: objects{paused("outage")}, health: HealthOK, shown: []string{"PAUSED by oncall@example.com at 2026-03-01 02:30:00 UTC (outage)"}},
		"dry run":           {config: "dryRun: true", health: HealthOK, shown: []string{"Dry run: ON"}},
		"dry run on a node": {objects: on("b", reporting(dryRun)), health: HealthOK, shown: []string{"1 node: ON", "node a: Off"}},
		"scopes": {health: HealthOK, objects: on("b", reporting(func(r *fleet.Report) {
			r.Scope = reconcile.Scope{ExcludeNamespaces: []string{"kube-system"}, Selector: "tier=batch"}
			r.RuleScopes = map[reconcile.Rule]reconcile.Scope{"StartStalled": {Namespaces: []string{"dev"}}}
		})), shown: []string{"all namespaces but kube-system, for pods with tier=batch; of those, StartStalled in dev"}},

		"no report":           {objects: on("b"), health: HealthWarning, problems: "NoReport b", shown: []string{"example.test/podmedic:v0.1.0", "Not reported"}},
		"no report, paused":   {objects: append(on("b"), paused("")), health: HealthFault, problems: "PauseNotObeyed b", shown: []string{"dryRun: true", "kubectl edit configmap"}},
		"no report, dry run":  {config: "dryRun: true", objects: on("b"), health: HealthWarning, problems: "NoReport b", shown: []string{"podmedic_dry_run"}},
		"no report yet":       {objects: append(on("b", notReady, justStarted), paused("")), health: HealthWarning, problems: "AgentStarting b"},
		"dry run not arrived": {config: "scope: {selector: '='}\ndryRun: true", objects: on("b", reporting()), health: HealthFault, problems: "DryRunNotObeyed b", shown: []string{"kubectl podmedic pause"}},

		"refused file": {
			objects: on("b", reporting(failing(fleet.CheckConfig, false, badFile))), health: HealthFault, problems: "CheckFails b",
			shown: []string{"Fault on node b: The agent has refused a configuration file. " + badFile + " Cure: Mend it.", "2 of 2 watched", "10 minutes Fault"},
		},
		"started with a bad file": {
			objects: on("b", notReady, reporting(failing(fleet.CheckConfig, true, badFile))), health: HealthFault, problems: "CheckFails b",
			shown: []string{"and does not act", badFile, "1 of 2 watched"},
		},
		"a later release's check": {objects: on("b", reporting(failing("disk", false, "full"))), health: HealthFault, problems: "CheckFails b", shown: []string{"check disk fails"}},
		"details that differ": {
			objects: slices.Concat(
				on("b", reporting(failing(fleet.CheckRights, false, "rare"))), on("c", reporting(failing(fleet.CheckRights, false, "common"))), on("d", reporting(failing(fleet.CheckRights, false, "common"))),
			), health: HealthFault, problems: "CheckFails b c d", shown: []string{"common (The words differ on 1 node.)"},
		},
		"not ready, with a sound report": {objects: on("b", notReady, reporting(dryRun)), health: HealthFault, problems: "AgentNotReady b", shown: []string{"Dry run: Off", "kubectl logs -n podmedic podmedic-b"}},
		"not ready, with a stale report": {
			objects: on("b", notReady, reporting(failing(fleet.CheckRights, false, "no"))), health: HealthFault, problems: "CheckFails b, AgentNotReady b", shown: []string{"may be out of date"},
		},

		"crash loop": {
			objects: on("b", fake.Waiting("CrashLoopBackOff", ""), crashed(time.Minute, "Error", 1), reporting(failing(fleet.CheckRuntime, true, "stale"))),
			health:  HealthFault, problems: "AgentCrashes b", shown: []string{"(Error, exit code 1). podmedic: no such socket", "--previous"},
		},
		"ready between crashes": {objects: on("b", reporting(), crashed(time.Minute, "OOMKilled", 137)), health: HealthFault, problems: "AgentCrashes b", shown: []string{"memory limit"}},
		"an old crash":          {objects: on("b", reporting(), crashed(time.Hour, "Error", 1)), health: HealthOK},
		"a reboot":              {objects: on("b", reporting(), crashed(time.Minute, "Unknown", 255)), health: HealthOK},
		"no image":              {objects: on("b", fake.BadImage, fake.Aged(time.Second)), health: HealthFault, problems: "AgentNotRunning b", shown: []string{"(ErrImagePull)", "not found"}},
		"unschedulable":         {objects: on("b", fake.BadImage, fake.Unschedulable("Too many pods"), func(p *corev1.Pod) { p.Status.ContainerStatuses = nil }), health: HealthFault, problems: "AgentNotRunning b", shown: []string{"Too many pods"}},
		"being created":         {objects: on("b", fake.Waiting("ContainerCreating", ""), fake.Aged(time.Second)), health: HealthWarning, problems: "AgentStarting b"},
		"never created":         {objects: on("b", fake.Waiting("ContainerCreating", "")), health: HealthFault, problems: "AgentNotRunning b", shown: []string{"explain podmedic/podmedic-b"}},
		"evicted":               {objects: on("b", fake.Evicted), health: HealthFault, problems: "AgentNotRunning b", shown: []string{"low on memory"}},
		"evicted and replaced":  {objects: objects{fake.Agent("a", another, fake.Evicted)}, health: HealthOK, shown: []string{"1 of 1 ready"}},
		"being replaced":        {objects: on("b", reporting(), fake.Deleted(time.Second, 600)), health: HealthWarning, problems: "AgentStarting b", shown: []string{"1 of 2 watched"}},
		"stays Terminating":     {objects: on("b", reporting(), fake.Deleted(time.Hour, 600)), health: HealthFault, problems: "AgentNotRunning b"},

		"kubelet down": {objects: objects{linuxNode("b", silent), fake.Agent("b", reporting())}, health: HealthFault, problems: "KubeletDown b", shown: []string{"1 of 2 ready", "1 of 2 watched"}},
		"kubelet down in a dry run": {
			config: "dryRun: true", objects: objects{linuxNode("b", silent), fake.Agent("b", notReady, reporting())}, health: HealthFault, problems: "DryRunNotObeyed b, KubeletDown b",
		},
		"kubelet down, with a report": {
			objects: objects{linuxNode("b", silent), fake.Agent("b", reporting(failing(fleet.CheckRuntime, true, "refused")))},
			health:  HealthFault, problems: "CheckFails b, KubeletDown b", shown: []string{"may be out of date"},
		},
		"node deleted": {objects: objects{fake.Agent("b", notReady)}, health: HealthOK},
		"new node":     {objects: objects{linuxNode("b", func(n *corev1.Node) { n.CreationTimestamp = fake.Ago(time.Second) })}, health: HealthWarning, problems: "AgentStarting b"},
		"nodes that lack an agent": {
			objects: objects{linuxNode("b"), linuxNode("c", tainted("gpu")), linuxNode("d", tainted(corev1.TaintNodeNotReady))},
			health:  HealthFault, problems: "NoAgent b c d", shown: []string{"1 of 4 watched", "kubectl describe daemonset -n podmedic podmedic"},
		},
		"nodes that are left out": {
			objects: objects{linuxNode("b", windows), linuxNode("c", tainted("virtual")), linuxNode("d", func(n *corev1.Node) { n.Labels["pool"] = "edge" })},
			health:  HealthOK, shown: []string{"1 of 1 watched", "on purpose (Windows, not selected and taint virtual): b, c and d"},
		},

		"budget in use":  {objects: objects{evicted(map[types.UID]time.Duration{"x": time.Minute, "y": time.Hour})}, health: HealthOK, shown: []string{"1 in the last 10 minutes, of a budget of 10"}},
		"budget used up": {config: "evictionBudget: 1", objects: objects{evicted(map[types.UID]time.Duration{"x": time.Minute})}, health: HealthWarning, problems: "EvictionBudgetUsedUp"},
		"damaged record": {objects: objects{evictionRecord("[")}, health: HealthFault, problems: "EvictionRecordDamaged", shown: []string{"kubectl delete lease"}},
	} {
		t.Run(name, func(t *testing.T) {
			sound := on("a", reporting(func(r *fleet.Report) { r.DryRun = strings.Contains(tc.config, "dryRun") }))
			expect(t, fake.New(t, slices.Concat(installed(tc.config), sound, tc.objects)...), tc.health, tc.problems, tc.shown...)
		})
	}
}

func TestAClusterThatNothingWatchesHasAFault(t *testing.T) {
	expect(t, fake.New(t, linuxNode("a"), fake.Agent("a", fake.Impostor, reporting()), paused("")), HealthFault, "NotInstalled", "PAUSED")
	expect(t, fake.New(t, append(installed(""), linuxNode("a"))...), HealthFault, "NoAgent a")
	expect(t, fake.New(t, append(installed(""), linuxNode("a", windows))...), HealthFault, "NoAgentReady")
	expect(t, fake.New(t, append(installed(""), on("a", notReady, justStarted)...)...), HealthFault, "NoAgentReady, AgentStarting a")
}

func TestWhatCannotBeReadGivesNoAllClear(t *testing.T) {
	sound := slices.Concat(installed(""), on("a", reporting()))
	for _, read := range [][3]string{
		{"list", "nodes", "list nodes"}, {"list", "daemonsets", "list DaemonSets"}, {"get", "configmaps", "ConfigMap podmedic/podmedic"}, {"get", "leases", "Pause: Unknown"},
	} {
		cluster := fake.New(t, sound...)
		cluster.Forbid(read[0], read[1])
		expect(t, cluster, HealthUnknown, "", "Not fully checked", "Note: You may not", read[2])

		cluster.Fail(read[0], read[1], errors.New("etcd is slow"))
		if report, printed := examine(t, cluster); report.Err() == nil || !strings.Contains(printed, "etcd is slow") {
			t.Errorf("a failure to %s %s is no fault:\n%s", read[0], read[1], printed)
		}
	}

	cluster := fake.New(t, sound...)
	cluster.Forbid("list", "pods")
	if _, err := Examine(t.Context(), cluster.Clientset(), "", fake.Now, func(string) {}); !apierrors.IsForbidden(err) {
		t.Errorf("without the right to list pods: got %v", err)
	}
}

func TestTheDaemonSetCountsTheNodesThatMayNotBeListed(t *testing.T) {
	set := fake.DaemonSet()
	set.Status.DesiredNumberScheduled, set.Status.CurrentNumberScheduled = 3, 1
	cluster := fake.New(t, set, installed("")[1], fake.Agent("a", reporting()))
	cluster.Forbid("list", "nodes")
	expect(t, cluster, HealthFault, "NoAgent", "no agent on 2 nodes")
}

func TestABigBrokenFleetFitsOneScreen(t *testing.T) {
	long := strings.Repeat("long words ", 200)
	all := append(installed("dryRun: true"), paused(long))
	for i := range 5000 {
		name, n := fmt.Sprintf("ip-10-0-%d-%d.eu-west-1.compute.internal", i/250, i%250), fmt.Sprint(i)
		switch i % 5 {
		case 0:
			all = append(all, linuxNode(name, tainted("taint-"+n)))
		case 1:
			all = append(all, on(name, fake.Waiting("Reason"+n, long))...)
		case 2:
			all = append(all, on(name)...)
		default:
			all = append(all, on(name, reporting(failing(fleet.CheckConfig, false, n+long), func(r *fleet.Report) {
				r.Version, r.Scope.Selector, r.DryRun, r.Modes[reconcile.Rule(n+long)] = n, n+long, i%2 == 0, reconcile.ModeAct
			}))...)
		}
	}
	cluster := fake.New(t, all...)
	report, printed := examine(t, cluster)
	if height(printed) > screen || !strings.Contains(printed, "Cure: ") || !strings.Contains(printed, "-o json") {
		t.Errorf("got %d lines:\n%s", height(printed), printed)
	}
	if len(report.Agents) != 4000 || len(report.Problems) != 1003 || len(cluster.Requests()) != 6 {
		t.Errorf("got %d agents and %d problems after %v", len(report.Agents), len(report.Problems), cluster.Requests())
	}
}
