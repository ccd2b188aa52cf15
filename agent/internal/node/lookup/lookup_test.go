package lookup

import (
	"errors"
	"testing"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

func TestCheckKubelet(t *testing.T) {
	decided := time.Now()
	for name, test := range map[string]struct {
		lease *reconcile.Lease
		err   error
		up    bool
	}{
		"up all along":            {lease: &reconcile.Lease{UpSince: decided.Add(-time.Minute)}, up: true},
		"down":                    {lease: &reconcile.Lease{Overdue: true}},
		"back since the decision": {lease: &reconcile.Lease{UpSince: decided.Add(time.Second)}},
		"unreadable":              {err: errors.New("timeout")},
	} {
		// A read that is dated ahead is never made again.
		source := &Source{lease: cached[*reconcile.Lease]{value: test.lease, err: test.err, at: decided.Add(time.Hour)}}
		if err := source.CheckKubelet(t.Context(), decided); (err == nil) != test.up {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
