package controller

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

// When the agent shuts down, a hook in flight runs to its end, and its signal then gets this long to be
// sent. The wait for the container's exit is left to the next agent.
const signalShutdown = time.Second

// beginStop claims the targets' hooks, and stops the targets in the background, side by side.
func (c *Controller) beginStop(ctx context.Context, v *visit, remedy *reconcile.Remedy) error {
	if claim := reconcile.ClaimPreStop(v.in.Pod, remedy.Targets); claim != "" {
		if err := c.api.ClaimPreStop(ctx, v.in.Pod, claim); err != nil {
			return err
		}
	}
	errs := make([]error, len(remedy.Targets))
	var stops sync.WaitGroup
	for i, target := range remedy.Targets {
		c.trackStop(v, target.ID, true)
		stops.Go(func() { errs[i] = c.stop(ctx, v, target) })
	}
	c.background.Go(func() {
		stops.Wait()
		if ctx.Err() != nil {
			return
		}
		// The failure is on record before the stops are over, so that no decision tries again too early.
		c.ended(v, remedy, errors.Join(errs...))
		for _, target := range remedy.Targets {
			c.trackStop(v, target.ID, false)
		}
		c.enqueue(v.uid)
	})
	return nil
}

func (c *Controller) stop(ctx context.Context, v *visit, target reconcile.Target) error {
	if target.PreStop {
		// As with the kubelet, a hook that fails does not keep the signal from being sent.
		if err := c.runtime.RunPreStop(context.WithoutCancel(ctx), v.whole, target); err != nil {
			c.log.Warn("A preStop hook failed", "pod", podName(v.in.Pod), "container", target.Name, "error", err)
		}
	}
	stopCtx, cancel := outlive(ctx, signalShutdown)
	defer cancel()
	return c.runtime.Stop(stopCtx, target)
}

func (c *Controller) trackStop(v *visit, id reconcile.ContainerID, inFlight bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if v.state.stops == nil {
		v.state.stops = map[reconcile.ContainerID]reconcile.Stop{}
	}
	stop := v.state.stops[id]
	if stop.InFlight = inFlight; !inFlight {
		stop.Ended++
	}
	v.state.stops[id] = stop
}

// outlive returns a context that ends some time after its parent.
func outlive(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	unhook := context.AfterFunc(parent, func() { time.AfterFunc(by, cancel) })
	return ctx, func() {
		unhook()
		cancel()
	}
}
