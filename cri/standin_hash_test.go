package cri

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

func TestKubeletHash(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "p", Image: "podmedic.test/busybox:1", Args: []string{"sleep", "999"}, ImagePullPolicy: corev1.PullIfNotPresent,
		TerminationMessagePath: "/dev/termination-log", TerminationMessagePolicy: corev1.TerminationMessageReadFile,
	}, {Name: "proxy"}}}}
	// The first two are what real byKubelet wrote on that container.
	for kubelet, written := range map[string]string{"1.30.3": "3039b600", "1.34.3": "25269107", "unknown": "12345678"} {
		siblings := []*runtimeapi.Container{{Metadata: &runtimeapi.ContainerMetadata{Name: "p"}, Annotations: map[string]string{annotationHash: written}}}
		hash, known := kubeletHash(pod, "proxy", siblings)
		if known != (kubelet != "unknown") || hash == written || known == (hash == "") {
			t.Errorf("kubelet %s: got %q, %t", kubelet, hash, known)
		}
	}
}
