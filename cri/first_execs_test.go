package cri

import (
	"testing"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

func TestFirstExecDiedWithItsContainer(t *testing.T) {
	exit := time.Now()
	for name, tc := range map[string]struct {
		events func(*firstExecs)
		want   bool
	}{
		"killed at the exit": {func(f *firstExecs) { f.execExited("id", 137, exit) }, true},
		"failed by itself":   {func(f *firstExecs) { f.execExited("id", 1, exit) }, false},
		"killed long before": {func(f *firstExecs) { f.execExited("id", 137, exit.Add(-200*time.Millisecond)) }, false},
		"out of memory":      {func(f *firstExecs) { f.execExited("id", 137, exit); f.outOfMemory("id") }, false},
		"a later exec":       {func(f *firstExecs) { f.execExited("id", 1, exit); f.execExited("id", 137, exit) }, false},
		"the stream broke":   {func(f *firstExecs) { f.reset(); f.execExited("id", 137, exit) }, false},
	} {
		var execs firstExecs
		execs.containerStarted("id")
		tc.events(&execs)
		if got := execs.diedWith(reconcile.Container{ID: "id", State: reconcile.StateExited, FinishedAt: exit}); got != tc.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
