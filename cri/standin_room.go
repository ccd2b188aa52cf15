package cri

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/room"
	"github.com/podmedic/podmedic/reconcile"
)

// roomFor says how many stand-ins fit at once into the pod's own cgroup. A decision plans none that does not fit,
// but a container may have started since.
func roomFor(pod *corev1.Pod, containers []*runtimeapi.Container, targets []reconcile.Target) (int, error) {
	if allBegun(containers, targets) {
		return len(targets), nil
	}
	fit := room.In(pod, func(name string) bool { return hasLiveInstance(containers, name, false) }).StandIns()
	if fit == 0 {
		return 0, errors.New("the pod's memory limit has no room for the replacement container")
	}
	return int(min(fit, int64(len(targets)))), nil
}

// allBegun reports whether each target's stand-in has taken its memory already.
func allBegun(containers []*runtimeapi.Container, targets []reconcile.Target) bool {
	return !slices.ContainsFunc(targets, func(target reconcile.Target) bool { return !hasLiveInstance(containers, target.Name, true) })
}

func hasLiveInstance(containers []*runtimeapi.Container, name string, ofPodmedic bool) bool {
	return slices.ContainsFunc(containers, func(c *runtimeapi.Container) bool {
		return c.GetLabels()[labelContainerName] == name && isOwn(c.GetAnnotations()) == ofPodmedic && c.GetState() != runtimeapi.ContainerState_CONTAINER_EXITED
	})
}
