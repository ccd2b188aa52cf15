package cri

import (
	"context"
	"slices"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// holderConfig describes a trial that has the name only in its metadata, where the kubelet's status does not look.
func (s sandboxSetup) holderConfig(name *runtimeapi.ContainerMetadata) *runtimeapi.ContainerConfig {
	config := s.trialConfig(trialName())
	config.Metadata = name
	return config
}

// reserveName keeps a kubelet that has just seen a withdrawn stand-in from starting a second copy of the sidecar.
func (p *placement) reserveName(ctx context.Context, name *runtimeapi.ContainerMetadata) (release func()) {
	id, err := p.client.create(ctx, p.sandbox, p.sandbox.holderConfig(name))
	// Where the kubelet is not refused but given this container, it must be past starting.
	if err == nil && p.sandbox.runtime.SharesNames {
		_ = p.client.start(ctx, id)
	}
	return func() {
		if err == nil {
			_ = sleep(ctx, kubeletLooks)
			_ = p.client.remove(ctx, id) // failing that, a later decision discards it
		}
	}
}

// holdName gives the name of the sidecar's next instance to a trial that has exited, and stays as long as the stand-in.
//
// A kubelet that sees a stand-in wait creates that name, and starts whatever it gets. With the name free, that is a second
// copy of the sidecar. If it is the stand-in, the later of two starts fails, for which CRI-O deletes the container.
func (p *placement) holdName(ctx context.Context) error {
	holder, err := p.createUnlessChanged(ctx, p.sandbox.holderConfig(nextName(p.target, p.sidecar)))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(p.siblings, p.holdsName) {
		p.holder = holder
	}
	// The start fails too if an earlier try has run this container.
	if err := p.client.start(ctx, holder); err != nil {
		if s, readErr := p.client.containerStatus(ctx, holder); readErr != nil || unstarted(s) {
			return err
		}
	}
	if err := p.client.awaitExit(ctx, holder, 0); err != nil {
		return err
	}
	return p.lookAgain(ctx)
}

func (p *placement) holdsName(c *runtimeapi.Container) bool {
	return isNameHolder(c) && c.GetMetadata().GetName() == p.target.Name && c.GetMetadata().GetAttempt() == nextName(p.target, p.sidecar).GetAttempt()
}

func isNameHolder(c *runtimeapi.Container) bool {
	return c.GetAnnotations()[annotationStandIn] == standInTrial && c.GetMetadata().GetAttempt() > 0
}

// freeUnseenName removes the holder of a placement that never came as far as a stand-in. If the sidecar has left, the
// kubelet's garbage collector would keep the holder, and take the sidecar. Any other holder is left to a later decision.
func (p *placement) freeUnseenName(ctx context.Context) error {
	if p.holder == "" || p.mayBeSeen {
		return nil
	}
	return p.client.remove(ctx, p.holder)
}

// RemoveHolders removes the containers that a decision releases. It tries each once, since the pod's other steps wait.
func (c *Client) RemoveHolders(ctx context.Context, ids []reconcile.ContainerID) error {
	ctx, cancel := context.WithTimeout(ctx, kubeletLooks)
	defer cancel()
	return concurrently(ids, func(id reconcile.ContainerID) error { return c.removeOnce(ctx, id) })
}
