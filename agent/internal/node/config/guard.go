package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/reconcile"
)

// checkComplete decides whether next may replace last, a plain file's last good content, on top of
// the layers below it.
//
// A file that is cut short is often valid YAML, and its writer may pause for longer than any quiet
// period. So the agent never does more because of what a file has stopped saying.
func checkComplete(below []layer, last, next layer) error {
	wasDry, isDry := last.values["dryRun"] == true, next.values["dryRun"] == true
	switch {
	case isDry && !wasDry:
		// Nothing may stand in the way of the emergency stop.
		return nil
	case next.values == nil && last.values != nil:
		return errors.New("the file is empty, so it may be half-written; restart the agent if it is meant to be")
	case wasDry && next.values["dryRun"] == nil:
		return errors.New(`dryRun: the key is gone, so the file may be half-written; write "dryRun: false" to end the dry run`)
	case !reflect.DeepEqual(last.values[next.unterminated], next.values[next.unterminated]):
		return fmt.Errorf("%s: the file ends within the value, so it may be half-written; end it with a line break", next.unterminated)
	}

	layers := append(slices.Clone(below), next)
	for _, key := range slices.Sorted(maps.Keys(last.values)) {
		kept := layer{values: map[string]any{key: last.values[key]}}
		if next.values[key] == nil && allowsMore(merge(layers...).Policy, merge(append(layers, kept)...).Policy) {
			return fmt.Errorf("%s: the key is gone, so the file may be half-written, and without it the agent would do more; "+
				"write the new value out, or restart the agent", key)
		}
	}
	return nil
}

// allowsMore reports whether next, dryRun aside, may lead to a remedy that last does not.
func allowsMore(next, last reconcile.Policy) bool {
	switch {
	case len(last.Scope.Namespaces) > 0 && (len(next.Scope.Namespaces) == 0 || adds(next.Scope.Namespaces, last.Scope.Namespaces)),
		last.Scope.Selector != "" && next.Scope.Selector != last.Scope.Selector,
		adds(next.Sidecars.Names, last.Sidecars.Names),
		adds(next.Sidecars.Markers, last.Sidecars.Markers),
		linger(next) < linger(last),
		// Neither is the milder one: each gives some pods another outcome.
		(next.Sidecars.Exit == reconcile.SidecarExitCount) != (last.Sidecars.Exit == reconcile.SidecarExitCount):
		return true
	}
	return slices.ContainsFunc(reconcile.Rules(), func(info reconcile.RuleInfo) bool {
		nextAfter, nextActs := actsAfter(next, info)
		lastAfter, lastActs := actsAfter(last, info)
		return nextActs && (!lastActs || nextAfter < lastAfter)
	})
}

func linger(policy reconcile.Policy) time.Duration {
	return ptr.Deref(policy.Sidecars.Linger, metav1.Duration{Duration: reconcile.DefaultLinger}).Duration
}

// actsAfter takes the defaults of containerd, which are the boldest.
func actsAfter(policy reconcile.Policy, info reconcile.RuleInfo) (after time.Duration, acts bool) {
	override := policy.Rules[info.Rule]
	if override.Mode != "" {
		info.Mode = override.Mode
	}
	if override.After != nil {
		info.After = override.After.Duration
	}
	return info.After, info.Mode == reconcile.ModeAct
}

func adds[T comparable](next, last []T) bool {
	return slices.ContainsFunc(next, func(item T) bool { return !slices.Contains(last, item) })
}
