package cri

import (
	"context"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// stopMargin is how long past the grace period a stop may take. The call must outlast that period:
// if the caller hangs up, containerd sends no SIGKILL.
const stopMargin = 30 * time.Second

// Stop sends the container its stop signal and, after the grace period, SIGKILL. It runs no hook.
func (c *Client) Stop(ctx context.Context, target reconcile.Target) error {
	ctx, cancel := context.WithTimeout(ctx, target.Grace()+stopMargin)
	defer cancel()
	_, err := c.runtime.StopContainer(ctx, &runtimeapi.StopContainerRequest{ContainerId: string(target.ID), Timeout: target.GraceSeconds})
	if notFound(err) {
		return nil // older containerd versions call it an error that the container is gone
	}
	return failed("stop container "+target.Name, err)
}

// StopSandbox stops the sandbox and tears down its network. It kills whatever still runs in it.
func (c *Client) StopSandbox(ctx context.Context, id reconcile.SandboxID) error {
	ctx, cancel := context.WithTimeout(ctx, stopMargin)
	defer cancel()
	_, err := c.runtime.StopPodSandbox(ctx, &runtimeapi.StopPodSandboxRequest{PodSandboxId: string(id)})
	if notFound(err) {
		return nil
	}
	return failed("stop sandbox "+id.Short(), err)
}
