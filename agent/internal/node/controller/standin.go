package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/agent/internal/node/kube"
	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const reasonSidecarLogLost = "SidecarLogLost"

func (c *Controller) placeStandIns(ctx context.Context, v *visit, remedy *reconcile.Remedy) error {
	return c.runtime.Place(ctx, cri.StandInRequest{
		Pod: v.whole, Sandbox: v.in.Runtime.Active.ID, Targets: remedy.Targets,
		StillWanted: func() bool { return !c.beingEnded(v.state) },
		MayShow: func(container string, sidecar reconcile.ContainerID) bool {
			return !c.wouldCountRestart(v.state, container, sidecar)
		},
		LogLost: func(container string, cause error) { c.logLost(ctx, v, container, cause) },
	})
}

// cannotWait reports whether the decision has a step that must come before the kubelet's next look at
// the pod, and so without a second round. Such a step starts nothing, and touches only stand-ins.
func cannotWait(decision reconcile.Decision) bool {
	return len(decision.Discard)+len(decision.Cover) > 0
}

// tendStandIns takes those steps, and has the pod looked at again.
func (c *Controller) tendStandIns(ctx context.Context, v *visit, decision reconcile.Decision) error {
	if len(decision.Discard) > 0 {
		if err := c.runtime.RemoveStandIns(ctx, decision.Discard); err != nil {
			return err
		}
		c.log.Info("Removed stand-ins that are not needed", "pod", podName(v.in.Pod), "ids", decision.Discard)
	}
	if len(decision.Cover) > 0 {
		request := cri.StandInRequest{Pod: v.in.Pod, Sandbox: v.in.Runtime.Active.ID, Targets: decision.Cover, CoverOnly: true}
		if err := c.runtime.Place(ctx, request); err != nil {
			return err
		}
		c.log.Info("Covered sidecars that failed together with the work", "pod", podName(v.in.Pod), "sidecars", decision.Cover)
	}
	c.enqueue(v.uid)
	return nil
}

// beingEnded asks the watch, which costs no request.
func (c *Controller) beingEnded(state *podState) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	pod := state.pod
	return state.gone || pod.DeletionTimestamp != nil || slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.DisruptionTarget && condition.Status == corev1.ConditionTrue
	})
}

// wouldCountRestart reports whether the status is still that of a sidecar which is shown as terminated or
// may be restarted. From there, a stand-in that the kubelet sees running counts as a restart, but not once it
// has seen the covers (convertToAPIContainerStatuses in pkg/kubelet/kubelet_pods.go).
func (c *Controller) wouldCountRestart(state *podState, container string, sidecar reconcile.ContainerID) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	pod := state.pod
	restartable := pod.Spec.RestartPolicy != corev1.RestartPolicyNever || slices.ContainsFunc(pod.Spec.Containers, func(spec corev1.Container) bool {
		return spec.Name == container && spec.RestartPolicy != nil
	})
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return reconcile.StatusID(status) == sidecar && (restartable || status.State.Terminated != nil)
	})
}

func (c *Controller) logLost(ctx context.Context, v *visit, container string, cause error) {
	c.metrics.SidecarLogLost()
	c.log.Warn("A sidecar's log cannot be kept", "pod", podName(v.in.Pod), "container", container, "error", cause)
	// An Event that cannot be recorded now is kept for later.
	_ = c.tell(ctx, v, kube.Event{Event: reconcile.Event{Key: "log/" + container, Reason: reasonSidecarLogLost, Message: fmt.Sprintf(
		"The log of sidecar %s is lost when it exits, because podmedic cannot link to it: %s. "+
			"Mount the kubelet's podLogsDir into podmedic's pod, writable and at the same path; the Helm chart has the value podLogsDir.",
		container, text.Abridge(cause.Error(), 300))}})
}

// keepLogs follows the log of each sidecar for as long as it drains behind a stand-in.
func (c *Controller) keepLogs(ctx context.Context, v *visit) {
	if v.in.Runtime.Unreadable != "" {
		return
	}
	// sidecars maps each stand-in to the instance that it stands in for.
	sidecars := map[reconcile.ContainerID]reconcile.ContainerID{}
	if active := v.in.Runtime.Active; active != nil {
		for _, standIn := range active.Containers {
			if !standIn.StandIn || standIn.State != reconcile.StateExited || standIn.ExitCode != 0 {
				continue
			}
			for _, sidecar := range active.Containers {
				if sidecar.Name == standIn.Name && !sidecar.StandIn && sidecar.MayRun() {
					sidecars[standIn.ID] = sidecar.ID
				}
			}
		}
	}
	v.state.releaseLogs(sidecars)
	for standIn, sidecar := range sidecars {
		if v.state.keptLogs[standIn] != nil {
			continue
		}
		if v.state.keptLogs == nil {
			v.state.keptLogs = map[reconcile.ContainerID]context.CancelFunc{}
		}
		keepCtx, release := context.WithCancel(ctx)
		v.state.keptLogs[standIn] = release
		pod := podName(v.in.Pod)
		c.background.Go(func() {
			if err := c.runtime.KeepLog(keepCtx, sidecar, standIn); err != nil {
				c.log.Warn("A sidecar's log cannot be followed through its rotation", "pod", pod, "error", err)
			}
		})
	}
}

// releaseLogs stops following the logs of all but these stand-ins.
func (s *podState) releaseLogs(except map[reconcile.ContainerID]reconcile.ContainerID) {
	maps.DeleteFunc(s.keptLogs, func(standIn reconcile.ContainerID, release context.CancelFunc) bool {
		_, kept := except[standIn]
		if !kept {
			release()
		}
		return !kept
	})
}
