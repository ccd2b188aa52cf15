package cri

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// ErrPodChanged says that no stand-in was placed, because the pod has moved on. Decide again.
var ErrPodChanged = errors.New("the pod has changed since the decision")

// StandInRequest asks for a stand-in for each of a remedy's targets.
type StandInRequest struct {
	// Pod must not be trimmed, since the kubelet hashes fields of its containers.
	Pod     *corev1.Pod
	Sandbox reconcile.SandboxID
	Targets []reconcile.Target
	// CoverOnly stops before the start. The kubelet takes the sidecars for waiting until a later call goes on.
	CoverOnly bool
	// StillWanted, if set, is asked before each create and, except on CRI-O, before each start.
	StillWanted func() bool
	// MayShow, if set, is asked for up to a few seconds before the stand-in of a sidecar that has exited is uncovered.
	MayShow func(container string, sidecar reconcile.ContainerID) bool
	// LogLost, if set, is told of each sidecar whose log could not be kept. That does not stop the remedy.
	LogLost func(container string, cause error)
}

// PlaceStandIns is Place without the request's optional fields.
func (c *Client) PlaceStandIns(ctx context.Context, pod *corev1.Pod, sandbox reconcile.SandboxID, targets []reconcile.Target) error {
	return c.Place(ctx, StandInRequest{Pod: pod, Sandbox: sandbox, Targets: targets})
}

// Place gives each target a newer instance that has exited, with which the kubelet finishes the pod
// itself. It takes up where an interrupted call left off. docs/stand-in.md says why it is done this way.
//
// Once it has begun, it carries on to a clean end even if ctx ends.
func (c *Client) Place(ctx context.Context, request StandInRequest) error {
	sandbox, err := c.readSandboxSetup(ctx, request.Pod, request.Sandbox)
	if err != nil {
		return err
	}
	if request.CoverOnly && sandbox.runtime.SpawnsAtCreate {
		return errors.New("this runtime cannot have a replacement container wait")
	}
	containers, err := c.listContainersOf(ctx, request.Pod.UID)
	if err != nil {
		return err
	}
	if err := c.removeLeftoverTrials(ctx, sandbox, containers); err != nil {
		return err
	}
	atOnce := len(request.Targets)
	if sandbox.runtime.UsesPodCgroup {
		if atOnce, err = roomFor(request.Pod, containers, request.Targets); err != nil {
			return err
		}
	}
	if needsTrial(containers, request.Targets, c.index.announcedExit) {
		if err := c.prove(ctx, sandbox); err != nil {
			return fmt.Errorf("check that the sidecar can be replaced: %w", err)
		}
	}

	ctx = context.WithoutCancel(ctx)
	byKubelet := sets.New[string]()
	for _, container := range containers {
		if !isOwn(container.GetAnnotations()) {
			byKubelet.Insert(container.GetId())
		}
	}
	placements := make([]*placement, len(request.Targets))
	for i, target := range request.Targets {
		placements[i] = &placement{client: c, request: request, sandbox: sandbox, target: target, byKubelet: byKubelet}
	}
	var failure error
	if sandbox.runtime.SpawnsAtCreate {
		failure = placeUncovered(ctx, placements, max(atOnce, 1))
	} else {
		startAllHidden(ctx, placements)
		failure = concurrently(placements, func(p *placement) error { return p.conclude(ctx) })
	}
	placed := false
	for _, p := range placements {
		if !errors.Is(p.err, ErrPodChanged) {
			failure, placed = errors.Join(p.err, failure), true
		}
		if p.err == nil && p.logErr != nil && !p.target.HandOver && request.LogLost != nil {
			request.LogLost(p.target.Name, p.logErr)
		}
	}
	if failure == nil && !placed {
		return ErrPodChanged
	}
	return failure
}

// startAllHidden covers all before any is shown, or the kubelet could end the pod with another sidecar's exit code.
func startAllHidden(ctx context.Context, placements []*placement) {
	_ = concurrently(placements, func(p *placement) error {
		p.err = p.startHidden(ctx)
		return nil
	})
	if slices.ContainsFunc(placements, (*placement).leavesFailureShown) {
		holdBack(placements)
	}
}

// holdBack gives up on the sidecars that still run, when one that has failed could not be hidden.
// Until the next try, they are all that keeps the kubelet from failing the pod.
func holdBack(placements []*placement) {
	for _, p := range placements {
		if _, exited := p.sidecarExit(); !exited {
			p.err = cmp.Or(p.err, ErrPodChanged)
		}
	}
}

// needsTrial reports whether there is time for a trial. There is none once a target has exited, and
// stand-ins that have been begun are best finished at once.
func needsTrial(containers []*runtimeapi.Container, targets []reconcile.Target, announcedExit func(reconcile.ContainerID) (int32, bool)) bool {
	return !slices.ContainsFunc(containers, func(c *runtimeapi.Container) bool {
		id := reconcile.ContainerID(c.GetId())
		_, exiting := announcedExit(id)
		return slices.ContainsFunc(targets, func(target reconcile.Target) bool { return target.ID == id }) &&
			(exiting || c.GetState() == runtimeapi.ContainerState_CONTAINER_EXITED || isOwn(c.GetAnnotations()))
	})
}

// RemoveStandIns removes the instances that a decision discards, in their order.
func (c *Client) RemoveStandIns(ctx context.Context, ids []reconcile.ContainerID) error {
	for _, id := range ids {
		if err := c.remove(context.WithoutCancel(ctx), id); err != nil {
			return err
		}
	}
	return nil
}

func concurrently[T any](items []T, do func(T) error) error {
	errs := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { errs[i] = do(item) })
	}
	running.Wait()
	return errors.Join(errs...)
}
