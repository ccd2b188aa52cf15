package cri

import (
	"os"
	"path/filepath"
	"testing"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// The kubelet deletes every file that begins with a removed container's log path, and counts every file
// beside a container's log towards its storage.
func TestEveryContainerHasALogOfItsOwn(t *testing.T) {
	dir := t.TempDir()
	s := site{config: &runtimeapi.PodSandboxConfig{LogDirectory: dir}}
	sidecar := &runtimeapi.ContainerStatus{Metadata: &runtimeapi.ContainerMetadata{Attempt: 3}, LogPath: filepath.Join(dir, "proxy", "3.log")}
	if err := os.Mkdir(filepath.Dir(sidecar.LogPath), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(sidecar.LogPath, []byte("so far"), 0o644); err != nil {
		t.Fatal(err)
	}
	standIn := func(name string, of *runtimeapi.ContainerStatus) *runtimeapi.ContainerConfig {
		config := s.standInConfig(name, of)
		s.keepLog(of, config)
		return config
	}
	for want, config := range map[string]*runtimeapi.ContainerConfig{
		"podmedic-trial-x.stand-in": s.trialConfig("podmedic-trial-x"),
		"never-created.stand-in":    standIn("never-created", nil),
		"out-of-reach.stand-in":     standIn("out-of-reach", sidecar),
		"proxy/stand-in/4.out":      standIn("proxy", sidecar),
	} {
		if config.LogPath != want {
			t.Errorf("got the log path %q, want %q", config.LogPath, want)
		}
	}
	if kept, err := os.ReadFile(filepath.Join(dir, "proxy/stand-in/4.out")); string(kept) != "so far" {
		t.Errorf("the link holds %q: %v", kept, err)
	}
}
