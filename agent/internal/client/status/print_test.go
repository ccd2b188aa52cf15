package status

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/podmedic/podmedic/reconcile"
)

func printed(t *testing.T, namespace string, format Format) (Report, string) {
	t.Helper()
	report := Report{Items: []Pod{
		{Namespace: "no", Name: "1e3", Node: "node1", Phase: "Running", Owner: "Job/a", Rule: "GraceExpired",
			Since: ago(90 * time.Second), Message: "GraceExpired: a\nStatusStale: b",
			Findings: []reconcile.Report{{Rule: "GraceExpired", Message: "a"}, {Rule: "StatusStale", Message: "b"}}},
		{Namespace: "no", Name: "db-0", Rule: "RolloutBlocked", Since: ago(-time.Hour), Message: "RolloutBlocked: c",
			Findings: []reconcile.Report{{Rule: "RolloutBlocked", Message: "c"}}},
	}}
	var out strings.Builder
	if err := Print(&out, report, Query{Namespace: namespace, Now: now}, format); err != nil {
		t.Fatal(err)
	}
	return report, out.String()
}

func TestTables(t *testing.T) {
	_, got := printed(t, "no", FormatTable)
	want := `NAME   NODE     RULE             AGE   MESSAGE
1e3    node1    GraceExpired     90s   a (+1 more)
db-0   <none>   RolloutBlocked   0s    c
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("table (-want +got):\n%s", diff)
	}

	_, got = printed(t, "", FormatWide)
	want = `NAMESPACE   NAME   NODE     RULE             AGE   PHASE     OWNER    MESSAGE
no          1e3    node1    GraceExpired     90s   Running   Job/a    GraceExpired: a | StatusStale: b
no          db-0   <none>   RolloutBlocked   0s    <none>    <none>   RolloutBlocked: c
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("wide table (-want +got):\n%s", diff)
	}
}

func TestJSONAndYAMLReadBack(t *testing.T) {
	for _, format := range []Format{FormatJSON, FormatYAML} {
		want, out := printed(t, "", format)
		var got Report
		if err := yaml.UnmarshalStrict([]byte(out), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", format, diff)
		}
	}
}
