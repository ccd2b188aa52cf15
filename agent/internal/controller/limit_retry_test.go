package controller

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestATurnThatIsGivenBackIsSoonTaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limit disruptionLimit
		var giveBack func()
		for range disruptionsPerMinute {
			giveBack, _ = limit.take("")
		}
		// awaitTurn asks again whenever it is told to.
		awaitTurn := func(meanwhile func()) (waited time.Duration, refusals int) {
			for began := time.Now(); ; refusals++ {
				_, err := limit.take("")
				limited, ok := errors.AsType[limitError](err)
				if !ok {
					return time.Since(began), refusals
				}
				meanwhile()
				time.Sleep(time.Until(limited.until))
			}
		}
		if waited, _ := awaitTurn(giveBack); waited != time.Second {
			t.Errorf("waited %s for a turn that was free", waited)
		}
		if waited, refusals := awaitTurn(func() {}); waited != 59*time.Second || refusals > 7 {
			t.Errorf("waited %s and asked %d times for the rest of the minute", waited, refusals)
		}
	})
}
