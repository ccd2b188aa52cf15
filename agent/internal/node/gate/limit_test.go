package gate

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestDisruptionLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limit disruptionLimit
		take := func(owner types.UID, want bool) func(disrupted bool) {
			t.Helper()
			end, err := limit.take(owner)
			if (err == nil) != want {
				t.Fatalf("a turn for %q: got %v, want one: %t", owner, err, want)
			}
			return end
		}
		take("db", true)(false) // refused by a budget, and so given back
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
		end := take("db", true)
		time.Sleep(time.Minute)
		end(true)
		time.Sleep(9 * time.Minute)
		take("db", false)
	})
}

func TestATurnThatIsGivenBackIsSoonTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limit disruptionLimit
		var end func(disrupted bool)
		for range disruptionsPerMinute {
			end, _ = limit.take("")
		}
		// awaitTurn asks again whenever it is told to.
		awaitTurn := func(meanwhile func()) (waited time.Duration, refusals int) {
			for began := time.Now(); ; refusals++ {
				_, err := limit.take("")
				limited, ok := errors.AsType[WaitError](err)
				if !ok {
					return time.Since(began), refusals
				}
				meanwhile()
				time.Sleep(time.Until(limited.Until))
			}
		}
		if waited, _ := awaitTurn(func() { end(false) }); waited != time.Second {
			t.Errorf("waited %s for a turn that was free", waited)
		}
		if waited, refusals := awaitTurn(func() {}); waited != 59*time.Second || refusals > 7 {
			t.Errorf("waited %s and asked %d times for the rest of the minute", waited, refusals)
		}
	})
}
