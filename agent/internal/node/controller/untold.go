package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/agent/internal/node/kube"
)

// untoldEvent is a remedy's Event that could not be recorded. No later decision asks for it again, as one
// does for a finding's, and an eviction's Event is what keeps other agents from evicting the owner's next pod.
type untoldEvent struct {
	visit *visit
	event kube.Event
	at    time.Time
}

// tell records a remedy's Event, or keeps it for retell.
func (c *Controller) tell(ctx context.Context, v *visit, event kube.Event) error {
	err := c.record(ctx, v, event)
	if err != nil {
		v.state.untold = append(v.state.untold, untoldEvent{v, event, time.Now()})
	}
	return err
}

// retell tries the pod's untold Events again, for as long as an eviction's would matter.
func (c *Controller) retell(ctx context.Context, uid types.UID) (errs error) {
	state, _ := c.state(uid)
	state.untold = slices.DeleteFunc(state.untold, func(untold untoldEvent) bool {
		if time.Since(untold.at) > ownerPause {
			return true
		}
		err := c.record(ctx, untold.visit, untold.event)
		errs = errors.Join(errs, err)
		return err == nil
	})
	return errs
}
