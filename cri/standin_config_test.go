package cri

import (
	"os"
	"path/filepath"
	"testing"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// The kubelet deletes every file that begins with a removed container's log path, and counts every file
// beside a container's log towards its storage.
func TestEveryContainerHasALogOfItsOwn(t *testing.T) {
	dir := t.TempDir()
	s := sandboxSetup{config: &runtimeapi.PodSandboxConfig{LogDirectory: dir}}
	sidecar := &runtimeapi.ContainerStatus{Metadata: &runtimeapi.ContainerMetadata{Attempt: 3}, LogPath: filepath.Join(dir, "proxy", "3.log")}
	if err := os.Mkdir(filepath.Dir(sidecar.LogPath), 0o755); err != nil {
		t.Fatal(err)
	}
	proxy := reconcile.Target{Name: "proxy"}
	for want, config := range map[string]*runtimeapi.ContainerConfig{
		"podmedic-trial-x.stand-in":           s.trialConfig("podmedic-trial-x"),
		"never-created.stand-in":              s.standInConfig(reconcile.Target{Name: "never-created"}, nil),
		"out-of-reach.stand-in":               s.standInConfig(reconcile.Target{Name: "out-of-reach"}, sidecar),
		"proxy/stand-in/4.out":                s.standInConfig(proxy, sidecar),
		"proxy/stand-in/podmedic-cover-*.out": s.coverConfig(proxy, sidecar),
		"podmedic-cover-*.stand-in":           s.coverConfig(proxy, nil),
	} {
		if matches, _ := filepath.Match(want, config.LogPath); !matches {
			t.Errorf("got the log path %q, want %q", config.LogPath, want)
		}
	}
}

func TestAbovePodCgroup(t *testing.T) {
	for cgroup, want := range map[string]string{
		"/kubepods/burstable/pod1234": "/kubepods/burstable",
		"/kubepods/pod1234":           "/kubepods",
		"/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod12_34.slice": "/kubepods.slice/kubepods-burstable.slice",
		"/kubepods.slice/kubepods-pod12_34.slice":                                    "/kubepods.slice",
		"/kubepods": "/kubepods",
		"":          "",
	} {
		if got := abovePodCgroup(cgroup); got != want {
			t.Errorf("above %q is %q, want %q", cgroup, got, want)
		}
	}
}
