package cri

import (
	"testing"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// The kubelet deletes every file that begins with a removed container's log path.
func TestEveryContainerHasALogOfItsOwn(t *testing.T) {
	s := site{config: &runtimeapi.PodSandboxConfig{LogDirectory: "/logs/pod"}}
	sidecar := &runtimeapi.ContainerStatus{Metadata: &runtimeapi.ContainerMetadata{Attempt: 3}}
	for want, config := range map[string]*runtimeapi.ContainerConfig{
		"/logs/pod/podmedic-trial-x.stand-in": s.trialConfig("podmedic-trial-x"),
		"/logs/pod/proxy.stand-in":            s.standInConfig("proxy", nil),
		"/logs/pod/proxy/4.stand-in":          s.standInConfig("proxy", sidecar),
	} {
		if got := s.logOf(config); got != want {
			t.Errorf("got the log path %s, want %s", got, want)
		}
	}
}
