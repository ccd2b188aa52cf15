package cri

import (
	"testing"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

func TestPlainState(t *testing.T) {
	const exited = runtimeapi.ContainerState_CONTAINER_EXITED
	for name, tc := range map[string]struct {
		status *runtimeapi.ContainerStatus
		want   reconcile.State
	}{
		"created":                   {&runtimeapi.ContainerStatus{CreatedAt: 1}, reconcile.StateCreated},
		"running":                   {&runtimeapi.ContainerStatus{State: runtimeapi.ContainerState_CONTAINER_RUNNING}, reconcile.StateRunning},
		"exited":                    {&runtimeapi.ContainerStatus{State: exited, FinishedAt: 1}, reconcile.StateExited},
		"failed, with no exit time": {&runtimeapi.ContainerStatus{State: exited, ExitCode: 128}, reconcile.StateExited},
		"no exit time and no code":  {&runtimeapi.ContainerStatus{State: exited}, reconcile.StateUnknown},
		"started, with no state":    {&runtimeapi.ContainerStatus{StartedAt: 1}, reconcile.StateUnknown},
		"unknown":                   {&runtimeapi.ContainerStatus{State: runtimeapi.ContainerState_CONTAINER_UNKNOWN}, reconcile.StateUnknown},
		"state of a later CRI":      {&runtimeapi.ContainerStatus{State: 9, FinishedAt: 1}, reconcile.StateUnknown},
	} {
		if got := plainState(tc.status); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}
