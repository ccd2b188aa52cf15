package remedy

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
)

func (e Executor) placeStandIns(ctx context.Context, request Request) error {
	return e.Runtime.Place(ctx, cri.StandInRequest{
		Pod: request.Pod, Sandbox: request.Runtime.Active.ID, Targets: request.Remedy.Targets,
		StillWanted: func() bool {
			pod := request.Watched()
			return !beingEnded(pod) && !endsByItself(pod, request.Runtime.Active, request.Remedy.Targets)
		},
		MayShow: func(container string, sidecar reconcile.ContainerID) bool {
			pod := request.Watched()
			// Stopping the sandbox kills a stand-in, and that exit code must stay covered.
			return pod == nil || (!wouldCountRestart(pod, container, sidecar) && !endsByItself(pod, request.Runtime.Active, request.Remedy.Targets))
		},
		LogLost: request.LogLost,
	})
}

// TendStandIns removes the stand-ins that a decision discards, and creates those that it covers. It starts nothing.
func (e Executor) TendStandIns(ctx context.Context, in reconcile.Input, decision reconcile.Decision) error {
	if len(decision.Discard) > 0 {
		if err := e.Runtime.RemoveStandIns(ctx, decision.Discard); err != nil {
			return err
		}
		e.Log.Info("Removed stand-ins that are not needed", "pod", podName(in.Pod), "ids", decision.Discard)
	}
	if len(decision.Cover) > 0 {
		if err := e.Runtime.Place(ctx, cri.StandInRequest{Pod: in.Pod, Sandbox: in.Runtime.Active.ID, Targets: decision.Cover, CoverOnly: true}); err != nil {
			return err
		}
		e.Log.Info("Covered sidecars that failed together with the work", "pod", podName(in.Pod), "sidecars", decision.Cover)
	}
	return nil
}

// ReleaseNames removes containers that hold a sidecar's name for nothing.
func (e Executor) ReleaseNames(ctx context.Context, pod *corev1.Pod, holders []reconcile.ContainerID) error {
	if len(holders) == 0 {
		return nil
	}
	if err := e.Runtime.RemoveHolders(ctx, holders); err != nil {
		return err
	}
	e.Log.Info("Freed names that no stand-in needs", "pod", podName(pod), "ids", holders)
	return nil
}

func beingEnded(pod *corev1.Pod) bool {
	return pod == nil || pod.DeletionTimestamp != nil || slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.DisruptionTarget && condition.Status == corev1.ConditionTrue
	})
}

// endsByItself reports whether the kubelet has seen every container's last exit, a target's own among them,
// and is about to stop the sandbox. A stand-in that ran now could only make it delete
// that sidecar and its log (pkg/kubelet/pod_container_deletor.go), while the status still names the sidecar.
func endsByItself(pod *corev1.Pod, sandbox *reconcile.Sandbox, targets []reconcile.Target) bool {
	statuses := pod.Status.ContainerStatuses
	if slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool { return !showsLastExit(pod, status) }) {
		return false
	}
	failing := slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool { return status.State.Terminated.ExitCode != 0 })
	targetShown := false
	for _, c := range sandbox.Containers {
		shown := slices.ContainsFunc(statuses, func(status corev1.ContainerStatus) bool { return reconcile.StatusID(status) == c.ID })
		switch {
		case c.StandIn:
		case shown:
			targetShown = targetShown || slices.ContainsFunc(targets, func(target reconcile.Target) bool { return target.Name == c.Name })
		// While another container drains, a stand-in can still save the pod.
		case c.MayRun() && failing:
			return false
		}
	}
	return targetShown
}

// showsLastExit reports whether the status is certain to stay that of an exit. The kubelet writes no status
// that takes it back (checkContainerStateTransition in pkg/kubelet/status/status_manager.go).
func showsLastExit(pod *corev1.Pod, status corev1.ContainerStatus) bool {
	mayOverridePolicy := func(spec corev1.Container) bool {
		return len(spec.RestartPolicyRules) > 0 || (spec.Name == status.Name && spec.RestartPolicy != nil)
	}
	exit := status.State.Terminated
	if exit == nil || slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), mayOverridePolicy) {
		return false
	}
	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever || (pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && exit.ExitCode == 0)
}

// wouldCountRestart reports whether the status is still that of a sidecar which is shown as terminated or
// may be restarted. From there, a stand-in that the kubelet sees running counts as a restart, but not once
// it has seen the covers (convertToAPIContainerStatuses in pkg/kubelet/kubelet_pods.go). After a last exit
// the status shows neither.
func wouldCountRestart(pod *corev1.Pod, container string, sidecar reconcile.ContainerID) bool {
	restartable := pod.Spec.RestartPolicy != corev1.RestartPolicyNever || slices.ContainsFunc(pod.Spec.Containers, func(spec corev1.Container) bool {
		return spec.Name == container && spec.RestartPolicy != nil
	})
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return reconcile.StatusID(status) == sidecar && (restartable || status.State.Terminated != nil) && !showsLastExit(pod, status)
	})
}
