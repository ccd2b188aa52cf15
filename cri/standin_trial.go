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

const (
	// A pod waits for another's trial only if that began less than trialCompany ago, and for at most trialPatience.
	// Its sandbox may be the one at fault.
	trialCompany  = time.Second
	trialPatience = 3 * time.Second
)

// trials knows in which kinds of sandbox a stand-in has been seen to work. Pods that end together share one trial.
type trials struct {
	mu     sync.Mutex
	proven map[sandboxKind]bool
	// turn ends when the latest trial that others may wait for has ended, or has used up trialPatience.
	turn      context.Context
	turnBegan time.Time
	running   int
}

// awaitTurn returns the function that ends the caller's trial, or nil if none is needed any more.
func (t *trials) awaitTurn(ctx context.Context, kind sandboxKind) (endTurn func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if turn := t.turn; !t.proven[kind] && t.running > 0 && time.Since(t.turnBegan) < trialCompany {
		t.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-turn.Done():
		}
		t.mu.Lock()
	}
	if t.proven[kind] || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	cancel := func() {}
	if t.running++; t.running == 1 {
		t.turn, cancel = context.WithTimeout(context.Background(), trialPatience)
		t.turnBegan = time.Now()
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.running--
		cancel()
	}, nil
}

func (t *trials) record(kind sandboxKind, works bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.proven == nil {
		t.proven = map[sandboxKind]bool{}
	}
	t.proven[kind] = works
}

// removeLeftoverTrials clears away those of an agent that was killed. Where names are shared, a decision says when a holder goes.
func (c *Client) removeLeftoverTrials(ctx context.Context, sandbox sandboxSetup, containers []*runtimeapi.Container) error {
	for _, container := range containers {
		if container.GetAnnotations()[annotationStandIn] == standInTrial && (!sandbox.runtime.SharesNames || !isNameHolder(container)) {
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
