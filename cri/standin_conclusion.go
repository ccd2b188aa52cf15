package cri

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// kubeletLooks is the time for a few of the kubelet's looks at the runtime. It is well within a stand-in's patience.
const kubeletLooks = 5 * time.Second

// conclude shows the stand-in to the kubelet and has it exit, or takes everything away again.
func (p *placement) conclude(ctx context.Context) error {
	if p.contested || (p.request.CoverOnly && p.err == nil) {
		return nil
	}
	if _, exited := p.sidecarExit(); exited && p.err == nil && p.request.MayShow != nil && !p.sandbox.runtime.SpawnsAtCreate {
		await(ctx, kubeletLooks, func(context.Context) bool { return p.request.MayShow(p.target.Name, idOf(p.sidecar)) })
	}
	if err := p.read(ctx); err != nil {
		return err
	}
	standIn := p.standIn()
	started := standIn != nil && !unstarted(standIn)
	_, exited := p.sidecarExit()
	switch {
	// A hand-over's exit code must not stand for a sidecar that has left by itself.
	case exited && p.target.HandOver:
		p.err = cmp.Or(p.err, ErrPodChanged)
		return p.withdraw(ctx)
	// The kubelet would see it fail. The next decision has it started, or discards it.
	case p.sandbox.runtime.SpawnsAtCreate && standIn != nil && !started && p.starting == "":
		return ErrPodChanged
	// Another agent has gone on with a stand-in, and the kubelet may be ending the pod on its word.
	case (p.err != nil || !started) && slices.ContainsFunc(p.own, p.mustStay):
		p.err, p.own = ErrPodChanged, slices.DeleteFunc(p.own, p.mustStay)
		return p.withdraw(ctx)
	case p.err != nil:
		return p.withdraw(ctx)
	case !started:
		return errors.Join(errors.New("the replacement container ended before its time"), p.withdraw(ctx))
	}
	if err := p.client.removeAll(ctx, slices.Concat(only(p.own, unstarted), p.stale)); err != nil {
		return err
	}
	p.client.release(ctx, p.sandbox, idOf(standIn))
	err := p.client.awaitExit(ctx, idOf(standIn), p.wantedCode())
	if err != nil && p.read(ctx) == nil && p.standIn() == nil {
		return errors.Join(err, p.withdraw(ctx))
	}
	return err
}

// mustStay reports whether the instance has been uncovered, and has not failed since.
func (p *placement) mustStay(s *runtimeapi.ContainerStatus) bool {
	return idOf(s) == p.uncovered && p.runsOrSucceeded(s)
}

// withdraw removes the stand-in while it is still covered, and then the covers.
func (p *placement) withdraw(ctx context.Context) error {
	isCover := func(s *runtimeapi.ContainerStatus) bool {
		return unstarted(s) && idOf(s) != p.starting && !p.hasSidecarsName(s)
	}
	first := only(p.own, func(s *runtimeapi.ContainerStatus) bool { return !isCover(s) })
	// The kubelet deletes a sidecar that has exited once a newer instance has too. With no instance left at
	// all, it would start the sidecar again.
	if p.hadSidecar && p.sidecar == nil {
		first = only(first, unstarted)
	}
	if err := p.client.removeAll(ctx, first); err != nil {
		return err
	}
	if named := only(first, p.hasSidecarsName); len(named) > 0 && p.sidecar != nil && plainState(p.sidecar) == reconcile.StateRunning {
		defer p.reserveName(ctx, named[0].GetMetadata())()
	}
	return p.client.removeAll(ctx, slices.Concat(only(p.own, isCover), p.stale))
}

func only(statuses []*runtimeapi.ContainerStatus, keep func(*runtimeapi.ContainerStatus) bool) []*runtimeapi.ContainerStatus {
	return slices.DeleteFunc(slices.Clone(statuses), func(s *runtimeapi.ContainerStatus) bool { return !keep(s) })
}
