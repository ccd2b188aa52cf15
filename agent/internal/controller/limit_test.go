package controller

import (
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestDisruptionLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limit disruptionLimit
		take := func(owner types.UID, want bool) func() {
			t.Helper()
			giveBack, err := limit.take(owner)
			if (err == nil) != want {
				t.Fatalf("a turn for %q: got %v, want one: %t", owner, err, want)
			}
			return giveBack
		}
		take("db", true)() // refused by a budget, and so given back
		take("db", true)
		take("db", false)
		for range disruptionsPerMinute - 1 {
			take("", true)
		}
		take("web", false)
		time.Sleep(time.Minute)
		take("web", true)
		take("db", false)
		time.Sleep(9 * time.Minute)
		take("db", true)
	})
}
