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
		StillWanted: func() bool { return !beingEnded(request.Watched()) },
		MayShow: func(container string, sidecar reconcile.ContainerID) bool {
			return !wouldCountRestart(request.Watched(), container, sidecar)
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

func beingEnded(pod *corev1.Pod) bool {
	return pod == nil || pod.DeletionTimestamp != nil || slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.DisruptionTarget && condition.Status == corev1.ConditionTrue
	})
}

// wouldCountRestart reports whether the status is still that of a sidecar which is shown as terminated or
// may be restarted. From there, a stand-in that the kubelet sees running counts as a restart, but not once
// it has seen the covers (convertToAPIContainerStatuses in pkg/kubelet/kubelet_pods.go).
func wouldCountRestart(pod *corev1.Pod, container string, sidecar reconcile.ContainerID) bool {
	if pod == nil {
		return false
	}
	restartable := pod.Spec.RestartPolicy != corev1.RestartPolicyNever || slices.ContainsFunc(pod.Spec.Containers, func(spec corev1.Container) bool {
		return spec.Name == container && spec.RestartPolicy != nil
	})
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return reconcile.StatusID(status) == sidecar && (restartable || status.State.Terminated != nil)
	})
}
