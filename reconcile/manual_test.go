package reconcile_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/podmedic/podmedic/reconcile"
)

func requireInManual(t *testing.T, page string, passages ...string) {
	t.Helper()
	content, err := os.ReadFile("../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, passage := range passages {
		if !strings.Contains(string(content), passage) {
			t.Errorf("docs/%s lacks %q", page, passage)
		}
	}
}

func TestManualHasEveryRule(t *testing.T) {
	for _, rule := range reconcile.Rules() {
		after := strings.NewReplacer("60s", "1m").Replace(duration.HumanDuration(rule.After))
		requireInManual(t, "rules.md", "\n## "+string(rule.Rule)+"\n",
			fmt.Sprintf("| [`%s`](#%s) | %s, %s |", rule.Rule, strings.ToLower(string(rule.Rule)), rule.Mode, after))
	}
}

func TestManualHasEveryAnnotationAndCondition(t *testing.T) {
	for _, name := range []string{
		reconcile.AnnotationSidecars, reconcile.AnnotationMain, reconcile.AnnotationSidecarExit, reconcile.AnnotationLinger,
		reconcile.AnnotationMinAvailable, reconcile.AnnotationIgnore, reconcile.AnnotationPreStopClaimed,
		string(reconcile.ConditionStuck), string(reconcile.ConditionWorkCompleted),
		string(reconcile.ConditionContainersStopped), string(reconcile.ConditionSandboxInitialized),
	} {
		requireInManual(t, "pods.md", "\n| `"+name+"` |")
	}
}
