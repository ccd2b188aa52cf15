package cri

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/restart"
	"github.com/podmedic/podmedic/reconcile"
)

// Where a container has a process from its creation, as on CRI-O, there can be no covers: the kubelet would see
// one fail as it is removed. They are hardly needed either. What can go wrong does so during the create, while the
// container is not yet listed, and the start takes only a moment. So a stand-in is started as soon as it exists,
// even if the pod has changed meanwhile: to remove it would be worse.

// placeUncovered begins with the sidecars that have exited. If one of those cannot be hidden, the ones that
// still run are all that keeps the kubelet from failing the pod, and a stand-in that runs cannot be taken back.
func placeUncovered(ctx context.Context, placements []*placement, atOnce int) (failure error) {
	var exited, running []*placement
	for _, p := range placements {
		p.err = p.readTarget(ctx)
		if _, hasExited := p.sidecarExit(); hasExited || !p.wasRead {
			exited = append(exited, p)
		} else {
			running = append(running, p)
		}
	}
	batches := slices.AppendSeq(slices.Collect(slices.Chunk(exited, atOnce)), slices.Chunk(running, atOnce))
	for i, batch := range batches {
		for _, p := range batch {
			switch {
			case p.err != nil:
			// The stand-in that could not be ended may still take the room.
			case failure != nil:
				p.err = ErrPodChanged
			case i > 0:
				p.err = p.readTarget(ctx)
			}
		}
		failure = errors.Join(failure, concurrently(batch, func(p *placement) error {
			if p.err == nil {
				p.err = p.startUncovered(ctx)
			}
			return errors.Join(p.conclude(ctx), p.freeUnseenName(ctx))
		}))
		if slices.ContainsFunc(batch, (*placement).leavesFailureShown) {
			holdBack(slices.Concat(batches[i+1:]...))
		}
	}
	return failure
}

// startUncovered returns once the stand-in runs.
func (p *placement) startUncovered(ctx context.Context) error {
	standIn := p.standIn()
	if standIn == nil {
		if err := p.checkStillNeeded(ctx); err != nil {
			return err
		}
		// One that has failed still has the name. But with no instance at all, the kubelet would start the sidecar again.
		if p.sidecar != nil {
			p.stale, p.own = append(p.stale, p.own...), nil
		}
		if err := p.client.removeAll(ctx, p.stale); err != nil {
			return err
		}
		var err error
		if standIn, err = p.createUncovered(ctx); err != nil {
			// The create may have worked, and only its answer or the read after it have failed.
			if errors.Is(err, ErrPodChanged) || !p.mayBeSeen || p.read(ctx) != nil || p.standIn() == nil {
				return err
			}
			standIn = p.standIn()
		}
	}
	if !unstarted(standIn) {
		return nil
	}
	p.keepLog(standIn.GetLogPath())
	p.starting = idOf(standIn)
	err := p.client.start(ctx, p.starting)
	now, readErr := p.client.containerStatus(ctx, p.starting)
	switch {
	// A kubelet that sees it wait may have been first to start it.
	case readErr == nil && plainState(now) == reconcile.StateRunning:
		return nil
	case err == nil && readErr == nil:
		err = exitError(now)
	// The runtime has deleted it, and so given up the name.
	case notFound(readErr) && p.hasSidecarsName(standIn) && p.sidecar != nil:
		defer p.reserveName(ctx, standIn.GetMetadata())()
	}
	return p.startFailed(ctx, cmp.Or(err, readErr))
}

func (p *placement) createUncovered(ctx context.Context) (*runtimeapi.ContainerStatus, error) {
	// A hand-over's stand-in is removed again. The kubelet's garbage collector would then keep the trial, and take the sidecar.
	if _, exited := p.sidecarExit(); !exited && !p.target.HandOver {
		if err := p.holdName(ctx); err != nil {
			return nil, err
		}
		if byAnotherAgent := p.standIn(); byAnotherAgent != nil {
			return byAnotherAgent, nil
		}
	}
	config := p.sandbox.ownNameConfig(p.target, p.model())
	// For a sidecar that has exited there is no time to hold the name. And if the kubelet asks for it
	// while it is being created, the kubelet waits two minutes.
	if !p.kubeletMayRestart() && len(p.own) == 0 && !slices.ContainsFunc(p.siblings, p.holdsName) {
		config = p.sandbox.standInConfig(p.target, p.sidecar)
	}
	p.prepare([]*runtimeapi.ContainerConfig{config})
	p.mayBeSeen = true
	id, err := p.createUnlessChanged(ctx, config)
	if err != nil {
		return nil, err
	}
	created, err := p.client.containerStatus(ctx, id)
	if err == nil && created.GetCreatedAt() <= p.sidecar.GetCreatedAt() {
		err = errClockBehind
	}
	return created, err
}

func (p *placement) createUnlessChanged(ctx context.Context, config *runtimeapi.ContainerConfig) (reconcile.ContainerID, error) {
	id, err := p.client.create(ctx, p.sandbox, config)
	if status.Code(err) == codes.DeadlineExceeded && errors.Is(p.lookAgain(ctx), ErrPodChanged) {
		return "", ErrPodChanged
	}
	return id, err
}

// kubeletMayRestart reports whether the kubelet may be about to restart the sidecar, because that has exited.
func (p *placement) kubeletMayRestart() bool {
	code, exited := p.sidecarExit()
	return exited && slices.ContainsFunc(p.request.Pod.Spec.Containers, func(c corev1.Container) bool {
		return c.Name == p.target.Name && restart.Follows(p.request.Pod, &c, code)
	})
}
