package twin

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/workload"
)

// These tests check the twin test itself, and need no node.

func TestManualListsTheAllowances(t *testing.T) {
	manual, err := os.ReadFile("../../docs/stand-in.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Differences from a native sidecar\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed, allowed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(section, -1) {
		listed = append(listed, row[1])
	}
	for _, a := range allowances {
		allowed = append(allowed, a.name)
	}
	if !slices.Equal(listed, allowed) {
		t.Errorf("the manual lists %v, but the test allows %v", listed, allowed)
	}
}

func TestSeedsReplayAndVary(t *testing.T) {
	seen := map[any]bool{}
	for seed := uint64(1); seed <= 500; seed++ {
		p := generate(seed)
		if !reflect.DeepEqual(p, generate(seed)) {
			t.Fatalf("seed %d gives two plans", seed)
		}
		seen[p.restartPolicy], seen[p.memory], seen[p.deletion], seen[p.linger] = true, true, true, true
		for _, s := range p.sidecars {
			seen[s.ending], seen[s.preStop], seen[s.postStart] = true, true, true
		}
		seen[p.mains[0].postStart] = true
	}
	for _, want := range []any{
		corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure, unlimited, roomy, tight, "", "0s", "3s",
		notDeleted, whileWorking, byBackoffLimit, afterWork, whileDraining,
		drains, deaf, leaves, crashesAtStart, crashesOnce, crashLoops,
		noPreStop, quickPreStop, slowPreStop, failingPreStop, sleepPreStop, endlessPreStop,
		noPostStart, quickPostStart, slowPostStart, endlessPostStart,
	} {
		if !seen[want] {
			t.Errorf("no plan has the %T %q", want, want)
		}
	}
}

// The clock of the made-up outcomes: the work finishes at 1 s, and the API shows that at 3 s.
var epoch = time.Unix(1000, 0)

// madeUp is how a twin ended. Its sidecar starts at 0 s, and makes its other notes after "at".
type madeUp struct {
	phase    corev1.PodPhase
	life     string
	at       time.Duration
	exitCode int32
	restarts int32
	// log replaces the last note as the last line of the log.
	log string
}

func (m madeUp) outcome() outcome {
	c := containerOutcome{exitCode: m.exitCode, restartCount: m.restarts, journal: []workload.Entry{{Note: workload.Start, At: epoch}}}
	for word := range strings.FieldsSeq(m.life) {
		c.journal = append(c.journal, workload.Entry{Note: workload.Note(word), At: epoch.Add(m.at)})
		c.lastLogLine = word
	}
	if m.log != "" {
		c.lastLogLine = m.log
	}
	work := containerOutcome{journal: []workload.Entry{{Note: workload.Start, At: epoch}, {Note: finished, At: epoch.Add(time.Second)}}}
	return outcome{
		result: map[corev1.PodPhase]batchv1.JobConditionType{corev1.PodSucceeded: batchv1.JobComplete, corev1.PodFailed: batchv1.JobFailed}[m.phase],
		pods: []podOutcome{{
			phases:        []corev1.PodPhase{m.phase},
			workExitShown: epoch.Add(3 * time.Second),
			containers:    map[string]containerOutcome{"work": work, "sidecar": c},
		}},
	}
}

func TestJobAtItsBackoffLimitMayLoseLogsButNotCutThem(t *testing.T) {
	p := plan{restartPolicy: corev1.RestartPolicyOnFailure, deletion: notDeleted, mains: []task{{name: "work"}},
		sidecars: []sidecar{{name: "sidecar", ending: leaves, ownExitCode: 1}, {name: "other", ending: drains}}}
	declared := madeUp{phase: corev1.PodFailed, life: "left start left", at: 2 * time.Second, restarts: 1}.outcome()
	for line, want := range map[string]bool{"no log: the pod is not found": true, "TERM": false, "": false} {
		if got := restartedAfterTheWork(pair{plan: p, declared: declared}, difference{fact: lastLogLine, container: "other", declared: line}); got != want {
			t.Errorf("the last line %q is allowed: %t", line, got)
		}
	}
}

func TestOnlyOnCRIOMayABackOffEndFirst(t *testing.T) {
	const thrice = "crashed start crashed start crashed"
	for name, test := range map[string]struct {
		onCRIO  bool
		life    string
		at      time.Duration
		allowed bool
	}{
		"on CRI-O":        {true, thrice, 5 * time.Second, true},
		"on containerd":   {false, thrice, 5 * time.Second, false},
		"during the work": {true, thrice, 0, false},
		"twice":           {true, thrice + " start crashed", 5 * time.Second, false},
	} {
		p := pair{
			plan:     plan{restartPolicy: corev1.RestartPolicyOnFailure, mains: []task{{name: "work"}}, sidecars: []sidecar{{name: "sidecar", ending: crashLoops, ownExitCode: 1}}},
			declared: madeUp{phase: corev1.PodSucceeded, life: test.life, at: test.at, restarts: 2}.outcome(),
			onCRIO:   test.onCRIO,
		}
		if _, allowed := p.allowanceFor(difference{fact: restartCount, container: "sidecar"}); allowed != test.allowed {
			t.Errorf("%s: the restart is allowed: %t", name, allowed)
		}
	}
}

func TestOnlyWorkThatEndsInItsHookMayBeLeftInDoubt(t *testing.T) {
	for _, test := range []struct {
		hook              postStart
		reported, allowed bool
	}{{endlessPostStart, true, true}, {endlessPostStart, false, false}, {quickPostStart, true, false}} {
		left := madeUp{}.outcome()
		left.pods[0].phases, left.pods[0].workInDoubt = nil, test.reported
		p := pair{
			plan:     plan{deletion: notDeleted, mains: []task{{name: "work", postStart: test.hook}}, sidecars: []sidecar{{name: "sidecar", ending: drains}}},
			declared: left, native: madeUp{phase: corev1.PodSucceeded, life: "TERM drained", at: 2 * time.Second}.outcome(),
		}
		for _, d := range p.differences() {
			if _, allowed := p.allowanceFor(d); allowed != test.allowed {
				t.Errorf("%+v: %s is allowed: %t", test, d, allowed)
			}
		}
	}
}

func TestAllowancesAreNarrow(t *testing.T) {
	const (
		good, bad = corev1.PodSucceeded, corev1.PodFailed
		refused   = "refused"
		noLog     = "unable to retrieve container logs"
	)
	planOf := func(policy corev1.RestartPolicy, d deletion, e ending, ownExitCode int32) plan {
		return plan{restartPolicy: policy, deletion: d, mains: []task{{name: "work"}},
			sidecars: []sidecar{{name: "sidecar", ending: e, exitCode: 143, ownExitCode: ownExitCode}}}
	}
	never := func(e ending, ownExitCode int32) plan {
		return planOf(corev1.RestartPolicyNever, notDeleted, e, ownExitCode)
	}
	deleted := func(d deletion) plan { return planOf(corev1.RestartPolicyNever, d, drains, 0) }
	stopped := madeUp{phase: good, life: "preStop TERM drained", at: 2 * time.Second}
	restarted := madeUp{phase: good, life: "crashed start TERM drained", at: 2 * time.Second, restarts: 1}
	failedWith := func(code int32) madeUp {
		return madeUp{phase: bad, life: stopped.life, at: 2 * time.Second, exitCode: code}
	}

	for name, test := range map[string]struct {
		plan             plan
		declared, native madeUp
		// want is the allowances that are needed, or refused.
		want string
	}{
		"alike":                   {never(drains, 0), stopped, stopped, ""},
		"no hook":                 {never(drains, 0), madeUp{phase: good, life: "TERM drained", at: 2 * time.Second}, stopped, refused},
		"stopped during the work": {never(drains, 0), madeUp{phase: good, life: stopped.life}, stopped, refused},
		"a restart is counted":    {never(drains, 0), madeUp{phase: good, life: stopped.life, at: 2 * time.Second, restarts: 1}, stopped, refused},
		"the log is cut":          {never(drains, 0), madeUp{phase: good, life: stopped.life, at: 2 * time.Second, log: "TERM"}, stopped, refused},

		"a crash under Never":      {never(crashesOnce, 1), madeUp{phase: good, life: "crashed"}, restarted, "NotRestarted"},
		"that crash fails the pod": {never(crashesOnce, 1), madeUp{phase: bad, life: "crashed"}, restarted, refused},
		"a crash under OnFailure":  {planOf(corev1.RestartPolicyOnFailure, notDeleted, crashesOnce, 1), madeUp{phase: good, life: "crashed"}, restarted, refused},

		"it leaves":                   {never(leaves, 0), madeUp{phase: good, life: "left", at: 5 * time.Second}, stopped, "LeavesByItself"},
		"it leaves after two hooks":   {never(leaves, 0), madeUp{phase: good, life: "preStop preStop left", at: 5 * time.Second}, stopped, refused},
		"it leaves, and loses a line": {never(leaves, 0), madeUp{phase: good, life: "left", at: 5 * time.Second, log: "start"}, stopped, refused},
		"it leaves with 0, and fails": {never(leaves, 0), madeUp{phase: bad, life: "left", at: 5 * time.Second}, stopped, refused},
		"it fails with the work":      {never(leaves, 1), madeUp{phase: bad, life: "left", at: 2 * time.Second}, stopped, "FailsWithTheWork LeavesByItself"},
		"it fails later":              {never(leaves, 1), madeUp{phase: bad, life: "left", at: 5 * time.Second}, stopped, "FailsDuringLinger LeavesByItself"},
		"it fails, and its log goes":  {never(leaves, 1), madeUp{phase: bad, life: "left", at: 5 * time.Second, exitCode: 1, log: noLog}, stopped, "FailsDuringLinger LeavesByItself"},
		"only its log goes":           {never(leaves, 1), madeUp{phase: good, life: "left", at: 5 * time.Second, exitCode: 1, log: noLog}, stopped, refused},
		"it fails, and loses a line":  {never(leaves, 1), madeUp{phase: bad, life: "left", at: 5 * time.Second, exitCode: 1, log: "start"}, stopped, refused},

		"deleted":                      {deleted(afterWork), failedWith(143), stopped, "DeletedBeforeStandIn"},
		"deleted, and a stand-in dies": {deleted(afterWork), failedWith(128), stopped, refused},
		"deleted during the drain":     {deleted(whileDraining), failedWith(143), stopped, refused},
		"a failure becomes a success":  {deleted(whileWorking), stopped, failedWith(143), refused},
	} {
		p := pair{plan: test.plan, declared: test.declared.outcome(), native: test.native.outcome()}
		var needed []string
		for _, d := range p.differences() {
			allowance, allowed := p.allowanceFor(d)
			if !allowed {
				needed = []string{refused}
				break
			}
			needed = append(needed, allowance)
		}
		slices.Sort(needed)
		if got := strings.Join(slices.Compact(needed), " "); got != test.want {
			t.Errorf("%s: got %q, want %q, for %v", name, got, test.want, p.differences())
		}
	}
}
