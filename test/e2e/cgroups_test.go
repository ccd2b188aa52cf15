package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"
	"github.com/google/go-cmp/cmp"
	"github.com/moby/sys/mountinfo"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// TestPodCgroups runs stand-ins as most real nodes do: in a cgroup that has the pod's limits.
func TestPodCgroups(t *testing.T) {
	node.Require(t)
	t.Parallel()
	small := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("8Mi"), corev1.ResourceCPU: resource.MustParse("100m")}
	for _, driver := range []node.CgroupDriver{node.Cgroupfs, node.Systemd} {
		t.Run(string(driver), func(t *testing.T) {
			if driver == node.Systemd && !versionsChosen() {
				t.Skip("make matrix runs this: it needs the systemd of Debian 12")
			}
			t.Parallel()
			before := machineState(t)
			t.Cleanup(func() {
				if diff := cmp.Diff(before, machineState(t)); diff != "" {
					t.Errorf("the node changed the real machine (-before +after):\n%s", diff)
				}
			})
			scene.NewStage(t, node.Options{PodCgroups: driver}).Run(t, []scene.Step{scene.AgentUp}, []scene.Scenario{
				{Name: "no-limits", Play: standInJoinsPodCgroup(nil)},
				{Name: "small-limits", Play: standInJoinsPodCgroup(small)},
			}...)
		})
	}
}

// machineState is what systemd would change at boot, were it not confined.
func machineState(t *testing.T) []string {
	var state []string
	for _, name := range []string{"kernel/hostname", "kernel/core_pattern", "kernel/pid_max", "fs/file-max", "fs/nr_open"} {
		value, err := os.ReadFile("/proc/sys/" + name)
		if err != nil {
			t.Fatal(err)
		}
		state = append(state, name+"="+string(value))
	}
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter("/sys"))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range mounts {
		state = append(state, m.Mountpoint+" "+m.Options+" "+m.VFSOptions)
	}
	return state
}

func standInJoinsPodCgroup(limits corev1.ResourceList) func(*scene.Scene) {
	return func(s *scene.Scene) {
		limit := func(c *corev1.Container) { c.Resources.Limits = limits }
		// A hook would run runc inside the sidecar's own limit, which is no matter of the stand-in's.
		sidecar := workload.Server("proxy", workload.Drain(1, 143))
		job, endWork := startJob(s, withProxy(gatedWork.With(limit), sidecar.With(limit)))
		pod := job.Pod()
		cgroup, memoryLimit := podMemoryCgroup(s, pod)
		if bySystemd := strings.HasSuffix(cgroup, ".slice"); bySystemd != (s.Node.Options.PodCgroups == node.Systemd) {
			s.Errorf("the pod's cgroup %s is not one of the %s driver", cgroup, s.Node.Options.PodCgroups)
		}
		if limits != nil && memoryLimit != 2*limits.Memory().Value() {
			s.Errorf("the pod's cgroup has a limit of %d bytes, want twice %s", memoryLimit, limits.Memory())
		}
		// A stand-in is gone too soon to be looked at, but the making of its cgroup can be watched.
		watcher, err := fsnotify.NewBufferedWatcher(1000)
		s.Must(err)
		defer watcher.Close()
		s.Must(watcher.Add(cgroup))

		s.Await(scene.AgentUp)
		endWork()
		pod.AwaitOutcome(corev1.PodSucceeded)
		pod.ExpectNotes("proxy", start, term, drained)
		checkWhatTheUserSees(s, job)
		standIn := strings.TrimPrefix(pod.Await(scene.Exited("proxy", 0)).Container("proxy").ContainerID, "containerd://")
		for len(watcher.Events) > 0 {
			if event := <-watcher.Events; event.Has(fsnotify.Create) && strings.Contains(event.Name, standIn) {
				return
			}
		}
		s.Errorf("the stand-in %s had no cgroup in %s", standIn, cgroup)
	}
}

// podMemoryCgroup returns the folder of the pod's memory cgroup, and its limit, which is 0 if that is not a number.
func podMemoryCgroup(s *scene.Scene, pod scene.Pod) (dir string, limit int64) {
	s.Helper()
	root, err := s.Node.NodePath("/sys/fs/cgroup")
	s.Must(err)
	// Cgroups come and go during the walk, so its errors mean nothing.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		// The systemd driver spells a UID with underscores.
		ours := strings.Contains(strings.ReplaceAll(filepath.Base(filepath.Dir(path)), "_", "-"), "pod"+string(pod.UID))
		if !ours || (entry.Name() != "memory.limit_in_bytes" && entry.Name() != "memory.max") {
			return nil
		}
		content, err := os.ReadFile(path)
		s.Must(err)
		dir = filepath.Dir(path)
		limit, _ = strconv.ParseInt(strings.TrimSpace(string(content)), 10, 64)
		return fs.SkipAll
	})
	if dir == "" {
		s.Fatalf("pod %s has no memory cgroup", pod.Name)
	}
	return dir, limit
}
