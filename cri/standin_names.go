package cri

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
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

// holdsNeededName reports whether the trial has the name of a sidecar that has a stand-in, or is about to get one.
func holdsNeededName(trial *runtimeapi.Container, containers []*runtimeapi.Container, targets []reconcile.Target) bool {
	name := trial.GetMetadata().GetName()
	isStandIn := func(c *runtimeapi.Container) bool {
		return c.GetLabels()[labelContainerName] == name && isOwn(c.GetAnnotations())
	}
	return isNameHolder(trial) && (slices.ContainsFunc(containers, isStandIn) || slices.ContainsFunc(targets, func(t reconcile.Target) bool { return t.Name == name }))
}

func isNameHolder(c *runtimeapi.Container) bool {
	return c.GetAnnotations()[annotationStandIn] == standInTrial && c.GetMetadata().GetAttempt() > 0
}

// freeUnusedNames removes the trials that hold the name of a sidecar without a stand-in, except those that are to be
// kept, and reports whether there are such. The kubelet's garbage collector would keep the trial, and take the sidecar.
func (c *Client) freeUnusedNames(ctx context.Context, pod types.UID, keep []string) (kept bool, err error) {
	containers, err := c.listContainersOf(ctx, pod)
	if err != nil {
		return false, err
	}
	var unused []reconcile.ContainerID
	for _, container := range containers {
		switch {
		case !isNameHolder(container) || holdsNeededName(container, containers, nil):
		case slices.Contains(keep, container.GetMetadata().GetName()):
			kept = true
		default:
			unused = append(unused, reconcile.ContainerID(container.GetId()))
		}
	}
	return kept, c.removeInOrder(ctx, unused)
}
