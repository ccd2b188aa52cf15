package cri

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// trialLimit is how long the trial stand-in may take to exit.
const trialLimit = 30 * time.Second

// PlaceStandIns places, for each target, a newer instance of that container which exits 0 at once.
// The kubelet then finishes the pod itself. docs/stand-in.md says why it is done this way.
// The pod must be whole.
func (c *Client) PlaceStandIns(ctx context.Context, pod *corev1.Pod, sandbox reconcile.SandboxID, targets []reconcile.Target) error {
	// A start that is cancelled leaves a failed instance, which the kubelet would take for the outcome.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), changeTimeout)
	defer cancel()
	site, err := c.surveySite(ctx, sandbox)
	if err != nil {
		return err
	}
	if err := c.prove(ctx, site); err != nil {
		return fmt.Errorf("trial: %w", err)
	}

	// All are created before any is started, so that a refusal leaves no pod half finished.
	var toStart, created []reconcile.ContainerID
	for _, target := range targets {
		id, err := c.ensureCreated(ctx, pod, site, target)
		if err != nil {
			return errors.Join(err, c.remove(ctx, created...))
		}
		if toStart = append(toStart, id); id != target.ID {
			created = append(created, id)
		}
	}
	for i, id := range toStart {
		if err := c.start(ctx, id); err != nil {
			if s, _ := c.containerStatus(ctx, id); s.GetExitCode() != 0 {
				return errors.Join(err, c.remove(ctx, toStart[i:]...))
			}
			return err // another agent is starting it, or the runtime is away
		}
	}
	return nil
}

// ensureCreated returns the target's stand-in, which it creates unless an interrupted attempt has.
// The runtime refuses a second container of one name and attempt. That keeps out both another agent
// and a kubelet that is restarting the sidecar.
func (c *Client) ensureCreated(ctx context.Context, pod *corev1.Pod, site site, target reconcile.Target) (reconcile.ContainerID, error) {
	var sidecar *runtimeapi.ContainerStatus
	if target.ID != "" {
		var err error
		if sidecar, err = c.containerStatus(ctx, target.ID); err != nil {
			return "", err
		}
		if sidecar.GetAnnotations()[annotationStandIn] != "" && sidecar.GetExitCode() == 0 {
			return target.ID, nil
		}
	}
	config := site.standInConfig(target.Name, sidecar)
	if sidecar == nil {
		siblings, err := c.listContainersOf(ctx, pod.UID)
		if err != nil {
			return "", err
		}
		if hash, known := kubeletHash(pod, target.Name, siblings); known {
			config.Annotations[annotationHash] = hash
		}
	}
	site.keepLog(sidecar, config)
	return c.create(ctx, site, config)
}

// prove runs a stand-in under a name that the kubelet ignores, once for each kind of sandbox. One that
// fails under a sidecar's name would fail the pod.
func (c *Client) prove(ctx context.Context, site site) (err error) {
	if _, proven := c.proven.Load(site.kind()); proven {
		return nil
	}
	trial := site.trialConfig("podmedic-trial-" + rand.String(8))
	id, err := c.create(ctx, site, trial)
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, c.remove(ctx, id))
		_ = os.Remove(site.logOf(trial)) // failing that, it goes with the pod's other logs
	}()
	if err := c.start(ctx, id); err != nil {
		return err
	}
	var last *runtimeapi.ContainerStatus
	exited := await(ctx, trialLimit, func(ctx context.Context) bool {
		last, err = c.containerStatus(ctx, id)
		return notFound(err) || last.GetState() == runtimeapi.ContainerState_CONTAINER_EXITED
	})
	switch {
	case err != nil:
		return err
	case !exited:
		return errors.New("the stand-in did not exit")
	case last.GetExitCode() != 0:
		return fmt.Errorf("the stand-in exited with code %d (%s)", last.GetExitCode(), last.GetReason())
	}
	c.proven.Store(site.kind(), true)
	return nil
}

func (c *Client) create(ctx context.Context, site site, config *runtimeapi.ContainerConfig) (reconcile.ContainerID, error) {
	reply, err := c.runtime.CreateContainer(ctx, &runtimeapi.CreateContainerRequest{PodSandboxId: string(site.id), Config: config, SandboxConfig: site.config})
	return reconcile.ContainerID(reply.GetContainerId()), failed("create the stand-in", err)
}

func (c *Client) start(ctx context.Context, id reconcile.ContainerID) error {
	_, err := c.runtime.StartContainer(ctx, &runtimeapi.StartContainerRequest{ContainerId: string(id)})
	return failed("start the stand-in", err)
}

func (c *Client) remove(ctx context.Context, ids ...reconcile.ContainerID) error {
	var errs []error
	for _, id := range ids {
		if _, err := c.runtime.RemoveContainer(ctx, &runtimeapi.RemoveContainerRequest{ContainerId: string(id)}); !notFound(err) {
			errs = append(errs, failed("remove the stand-in", err))
		}
	}
	return errors.Join(errs...)
}
