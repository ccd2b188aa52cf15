package reconcile_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/reconcile"
)

func TestMatches(t *testing.T) {
	for _, test := range []struct {
		name, named string
		ready, want bool
	}{
		{"the container that the status names", "containerd://here", false, true},
		{"a leftover of the pod in another runtime", "cri-o://elsewhere", true, false},
		{"a pod that has no status yet", "", true, true},
		{"the same with a dead sandbox", "", false, false},
	} {
		pod := &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{ContainerID: test.named}}}}
		runtime := reconcile.NewRuntimePod([]reconcile.Sandbox{{Ready: test.ready, Containers: []reconcile.Container{{ID: "here"}}}})
		if got := runtime.Matches(pod); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}
