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

// TestPodCgroups shows, with each cgroup driver, that a stand-in takes nothing from its pod's limits.
func TestPodCgroups(t *testing.T) {
	if onCRIO() {
		t.Skip(sharesPodCgroup)
	}
	node.Require(t)
	t.Parallel()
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
			scene.NewStage(t, node.Options{PodCgroups: driver}).Run(t, []scene.Step{scene.Arranged, scene.AgentUp}, []scene.Scenario{
				{Name: "no-limits", Play: standInHasItsCgroup(corev1.PodQOSBestEffort, corev1.ResourceRequirements{})},
				{Name: "small-limits", Play: standInHasItsCgroup(corev1.PodQOSGuaranteed, corev1.ResourceRequirements{Limits: cpuAndMemory("100m", "8Mi")})},
				{Name: "tight-memory", Play: tightMemory},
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

func cpuAndMemory(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

// expectHeld ends the work before there is an agent, and expects the sidecar to hold the pod up.
func expectHeld(s *scene.Scene, pod scene.Pod, endWork func()) {
	s.Helper()
	endWork()
	pod.Await(scene.Exited("work", 0))
	s.Await(scene.Arranged)
	pod.Expect(scene.Running("proxy"))
	pod.ExpectNever(scene.Ended)
}

// standInHasItsCgroup expects that beside the pod's, or on CRI-O inside it.
func standInHasItsCgroup(class corev1.PodQOSClass, resources corev1.ResourceRequirements) func(*scene.Scene) {
	return func(s *scene.Scene) {
		limits := resources.Limits
		limit := func(c *corev1.Container) { c.Resources = resources }
		// A hook would run runc inside the sidecar's own limit, which is no matter of the stand-in's.
		sidecar := workload.Server("proxy", workload.Drain(1, 143))
		job, endWork := startJob(s, withProxy(gatedWork.With(limit), sidecar.With(limit)).Linger(0))
		pod := job.Pod()
		if got := pod.Latest().Status.QOSClass; got != class {
			s.Errorf("the pod is %s, want %s", got, class)
		}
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
		parent := filepath.Dir(cgroup)
		if onCRIO() {
			parent = cgroup
		}
		s.Must(watcher.Add(parent))
		expectHeld(s, pod, endWork)

		s.Await(scene.AgentUp)
		pod.AwaitOutcome(corev1.PodSucceeded)
		pod.ExpectNotes("proxy", start, term, drained)
		checkWhatTheUserSees(s, job)
		standInID := idInRuntime(pod.Await(scene.Exited("proxy", 0)).Container("proxy"))
		for len(watcher.Events) > 0 {
			if event := <-watcher.Events; event.Has(fsnotify.Create) && strings.Contains(event.Name, standInID) {
				return
			}
		}
		s.Errorf("the stand-in %s had no cgroup in %s", standInID, parent)
	}
}

// The sidecar holds nearly all of the pod's memory. A stand-in or a trial in that cgroup would have it OOM-killed.
func tightMemory(s *scene.Scene) {
	if onCRIO() {
		s.Skip(sharesPodCgroup)
	}
	if s.KubeletBefore("1.34.0") {
		s.Skip("a pod's own limits need Kubernetes 1.34")
	}
	// dd keeps its buffer while it waits for the reader, which takes only the first byte.
	const hold = "{ dd if=/dev/zero bs=61M count=1; note killed; } | { head -c 1 >/dev/null; note holding; sleep 3600; }"
	sidecar := workload.BusyServer("proxy", "gate hold; "+hold, workload.Drain(3, 143))
	fill := s.Gate("hold")
	job, endWork := startJob(s, withProxy(gatedWork, sidecar).Linger(0).With(func(pod *corev1.Pod) {
		pod.Spec.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("64Mi")}}
	}))
	pod := job.Pod()
	fill()
	pod.AwaitNotes("proxy", "holding")
	expectHeld(s, pod, endWork)

	s.Await(scene.AgentUp)
	pod.AwaitOutcome(corev1.PodSucceeded)
	pod.ExpectNotes("proxy", start, "holding", term, drained)
}

func podMemoryCgroup(s *scene.Scene, pod scene.Pod) (dir string, limit int64) {
	s.Helper()
	return memoryCgroup(s, "pod"+string(pod.UID))
}

// memoryCgroup returns the folder of the memory cgroup whose name has the ID, and its limit, which is 0 if that is not a number.
func memoryCgroup(s *scene.Scene, id string) (dir string, limit int64) {
	s.Helper()
	root, err := s.Node.NodePath("/sys/fs/cgroup")
	s.Must(err)
	// Cgroups come and go during the walk, so its errors mean nothing.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		// The systemd driver spells a UID with underscores.
		name := strings.ReplaceAll(filepath.Base(filepath.Dir(path)), "_", "-")
		ours := strings.Contains(name, id) && !strings.HasPrefix(name, "crio-conmon-")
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
		s.Fatalf("%s has no memory cgroup", id)
	}
	return dir, limit
}
