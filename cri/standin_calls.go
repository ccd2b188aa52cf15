package cri

import (
	"context"
	"errors"
	"fmt"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/standin"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	// exitLimit is how long a stand-in may take to exit once it runs.
	exitLimit    = standin.Patience + 15*time.Second
	handlerDelay = 2 * time.Second
	// removeLimit is how long the runtime may take to let go of a container whose start was cancelled.
	removeLimit = 15 * time.Second
)

// Each of these calls has a deadline of its own, so that one which has timed out can be cleaned up after.

// create returns only a container of podmedic's.
func (c *Client) create(ctx context.Context, sandbox sandboxSetup, config *runtimeapi.ContainerConfig) (reconcile.ContainerID, error) {
	shared, limit := sandbox.runtime.SharesNames && config.GetMetadata().GetAttempt() > 0, changeTimeout
	// If the kubelet is creating that name, the call lasts until its deadline. If the runtime is merely slow, it
	// keeps the container for the next call.
	if shared {
		limit = readTimeout
	}
	call, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reply, err := c.runtime.CreateContainer(call, &runtimeapi.CreateContainerRequest{PodSandboxId: string(sandbox.id), Config: config, SandboxConfig: sandbox.config})
	id := reconcile.ContainerID(reply.GetContainerId())
	if err != nil || !shared {
		return id, failed("create the replacement container", err)
	}
	created, err := c.containerStatus(ctx, id)
	switch {
	case err != nil:
		return "", err
	case created.GetAnnotations()[annotationStandIn] != config.GetAnnotations()[annotationStandIn]:
		return "", ErrPodChanged
	}
	return id, nil
}

func (c *Client) start(ctx context.Context, id reconcile.ContainerID) error {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()
	_, err := c.runtime.StartContainer(ctx, &runtimeapi.StartContainerRequest{ContainerId: string(id)})
	return failed("start the replacement container", err)
}

// release tells a stand-in to exit. One that hears of it in neither way exits later by itself.
func (c *Client) release(ctx context.Context, sandbox sandboxSetup, id reconcile.ContainerID) {
	_, err := c.runtime.ExecSync(ctx, &runtimeapi.ExecSyncRequest{ContainerId: string(id), Cmd: sandbox.commandFor(standin.Release), Timeout: int64(readTimeout.Seconds())})
	// The stand-in's exit can itself end the call with an error. If not, a stop will do, though only once
	// the stand-in has had time to set up its handler of SIGTERM.
	if err != nil && !c.exitsWithin(ctx, id, handlerDelay) {
		_ = c.Stop(ctx, reconcile.Target{ID: id, GraceSeconds: int64(standin.Patience.Seconds())})
	}
}

func (c *Client) exitsWithin(ctx context.Context, id reconcile.ContainerID, limit time.Duration) bool {
	return await(ctx, limit, func(ctx context.Context) bool {
		s, err := c.containerStatus(ctx, id)
		return notFound(err) || (err == nil && plainState(s) == reconcile.StateExited)
	})
}

func (c *Client) awaitExit(ctx context.Context, id reconcile.ContainerID, wantedCode int32) error {
	exited := c.exitsWithin(ctx, id, exitLimit)
	last, err := c.containerStatus(ctx, id)
	switch {
	case err != nil:
		return err
	case !exited:
		return errors.New("the replacement container did not exit")
	case last.GetExitCode() != wantedCode:
		return exitError(last)
	}
	return nil
}

func exitError(s *runtimeapi.ContainerStatus) error {
	return fmt.Errorf("the replacement container exited with code %d (%s)", s.GetExitCode(), s.GetReason())
}

// remove keeps trying, since the runtime refuses while a start is still unwinding.
func (c *Client) remove(ctx context.Context, id reconcile.ContainerID) (err error) {
	await(ctx, removeLimit, func(ctx context.Context) bool {
		err = c.removeOnce(ctx, id)
		return err == nil
	})
	return err
}

func (c *Client) removeOnce(ctx context.Context, id reconcile.ContainerID) error {
	_, err := c.runtime.RemoveContainer(ctx, &runtimeapi.RemoveContainerRequest{ContainerId: string(id)})
	return failed("remove the replacement container", ignoreNotFound(err))
}

func (c *Client) removeAll(ctx context.Context, containers []*runtimeapi.ContainerStatus) error {
	return concurrently(containers, func(s *runtimeapi.ContainerStatus) error { return c.remove(ctx, idOf(s)) })
}

func idOf(s *runtimeapi.ContainerStatus) reconcile.ContainerID {
	return reconcile.ContainerID(s.GetId())
}
