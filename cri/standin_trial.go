package cri

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// trialPatience is how long one pod's trial may keep other pods waiting. Its sandbox may be the one at fault.
const trialPatience = 10 * time.Second

// trials knows in which kinds of sandbox a stand-in has been seen to work, and lets one trial run at a time.
type trials struct {
	mu     sync.Mutex
	proven map[sandboxKind]bool
	// turn ends when the latest trial has ended, or has used up trialPatience.
	turn context.Context
}

// awaitTurn returns the function that ends the caller's turn, or nil if no trial is needed any more.
func (t *trials) awaitTurn(ctx context.Context, kind sandboxKind) (endTurn context.CancelFunc, err error) {
	for {
		t.mu.Lock()
		proven, turn := t.proven[kind], t.turn
		if !proven && (turn == nil || turn.Err() != nil) {
			t.turn, endTurn = context.WithTimeout(context.Background(), trialPatience)
		}
		t.mu.Unlock()
		if proven || endTurn != nil {
			return endTurn, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-turn.Done():
		}
	}
}

func (t *trials) record(kind sandboxKind, works bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.proven == nil {
		t.proven = map[sandboxKind]bool{}
	}
	t.proven[kind] = works
}

// removeLeftoverTrials clears away those of an agent that was killed.
func (c *Client) removeLeftoverTrials(ctx context.Context, sandbox sandboxSetup, containers []*runtimeapi.Container) error {
	for _, container := range containers {
		if container.GetAnnotations()[annotationStandIn] == standInTrial {
			if err := c.removeTrial(ctx, sandbox, reconcile.ContainerID(container.GetId()), container.GetLabels()[labelContainerName]); err != nil {
				return err
			}
		}
	}
	return nil
}

func trialName() string { return "podmedic-trial-" + rand.String(8) }

// prove runs a stand-in under a name that the kubelet ignores, once for each kind of sandbox, so that
// a node on which none can start never shows one to the kubelet.
func (c *Client) prove(ctx context.Context, sandbox sandboxSetup) error {
	endTurn, err := c.trials.awaitTurn(ctx, sandbox.kind())
	if endTurn == nil {
		return err
	}
	defer endTurn()

	ctx, name := context.WithoutCancel(ctx), trialName()
	id, err := c.create(ctx, sandbox, sandbox.trialConfig(name))
	if err != nil {
		return err
	}
	if err = c.start(ctx, id); err == nil {
		err = c.awaitExit(ctx, id, 0)
	}
	c.trials.record(sandbox.kind(), err == nil)
	return errors.Join(err, c.removeTrial(ctx, sandbox, id, name))
}

func (c *Client) removeTrial(ctx context.Context, sandbox sandboxSetup, id reconcile.ContainerID, name string) error {
	err := c.remove(ctx, id)
	_ = os.Remove(sandbox.logOf(sandbox.trialConfig(name))) // failing that, it goes with the pod's other logs
	return err
}
