package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/reconcile"
)

// checkWhole decides whether next may replace last, a file's last good content, on top of the
// layers below it.
//
// A file that is cut short is often valid YAML, and its writer may pause for longer than any quiet
// period. So the agent never does more because of what a file has stopped saying.
func checkWhole(below []layer, last, next layer) error {
	wasDry, isDry := merge(last).Policy.DryRun, merge(next).Policy.DryRun
	switch {
	case isDry && !wasDry:
		// Nothing may stand in the way of the emergency stop.
		return nil
	case next.blank && !last.blank:
		return errors.New("the file is empty, so it may be half-written; restart the agent if it is meant to be")
	case wasDry && !next.sets("dryRun"):
		return errors.New(`dryRun: the key is gone, so the file may be half-written; write "dryRun: false" to end the dry run`)
	case next.openEnded != "" && !sameValue(next.openEnded, last, next):
		return fmt.Errorf("%s: the file ends within the value, so it may be half-written; end it with a line break", next.openEnded)
	}

	layers := append(slices.Clone(below), next)
	without := merge(layers...)
	for _, dropped := range last.settings {
		if next.sets(dropped.key) {
			continue
		}
		with := merge(layers...)
		dropped.apply(&with)
		if allowsMore(without.Policy, with.Policy) {
			return fmt.Errorf("%s: the key is gone, so the file may be half-written, and without it the agent would do more; "+
				"write the new value out, or restart the agent", dropped.key)
		}
	}
	return nil
}

func sameValue(key string, a, b layer) bool {
	only := func(l layer) Config {
		others := func(s setting) bool { return s.key != key }
		return merge(layer{settings: slices.DeleteFunc(slices.Clone(l.settings), others)})
	}
	return reflect.DeepEqual(only(a), only(b))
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
