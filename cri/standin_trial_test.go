package cri

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestTrialsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var all trials
		began := time.Now()
		hung, _ := all.awaitTurn(t.Context(), sandboxKind{})
		defer hung()

		endTurn, _ := all.awaitTurn(t.Context(), sandboxKind{})
		if waited := time.Since(began); endTurn == nil || waited != trialPatience {
			t.Fatalf("the second trial waited %s for one that hangs, want %s", waited, trialPatience)
		}
		time.AfterFunc(time.Second, func() {
			all.record(sandboxKind{}, true)
			endTurn()
		})
		if third, err := all.awaitTurn(t.Context(), sandboxKind{}); third != nil || err != nil {
			t.Errorf("a third trial follows one that has passed (error: %v)", err)
		}
	})
}
