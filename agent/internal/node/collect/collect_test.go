package collect

import (
	"maps"
	"testing"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/podmedic/podmedic/reconcile"
)

func TestOnlyLabelsThatDecisionsReadAreKept(t *testing.T) {
	all := map[string]string{"team": "data", "customer": "acme", "canary": "", appsv1.StatefulSetRevisionLabel: "db-1"}
	for selector, want := range map[string]map[string]string{
		"":                 {appsv1.StatefulSetRevisionLabel: "db-1"},
		"team=web,!canary": {appsv1.StatefulSetRevisionLabel: "db-1", "team": "data", "canary": ""},
	} {
		if got := relevantLabels(all, reconcile.Scope{Selector: selector}); !maps.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", selector, got, want)
		}
	}
}
