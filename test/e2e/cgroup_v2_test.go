package e2e

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/testagent"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// emptyNode comes when no scenario needs its pods or the agent any longer.
var emptyNode = scene.Step{Name: "empty the node"}

// TestCgroupV2 shows what needs a current kernel and runc. docs/virtual-machine.md lists it.
func TestCgroupV2(t *testing.T) {
	if !node.InVM() {
		t.Skip("make vm runs this: it freezes a file system, which only a throwaway machine can afford")
	}
	// The node gets the mounts that exist when it boots.
	disk := mountDisk(t)
	steps := []scene.Step{disk.freeze(), scene.Arranged, scene.Deploy(testagent.Options{Config: "rules: {RuntimeStalled: {after: 10s}}"}), disk.thaw(), scene.Finale, emptyNode}
	scene.NewStage(t, node.Options{}).Run(t, steps, []scene.Scenario{
		{Name: "best-effort", Play: standInHasItsCgroup(corev1.PodQOSBestEffort, corev1.ResourceRequirements{})},
		{Name: "burstable", Play: standInHasItsCgroup(corev1.PodQOSBurstable, corev1.ResourceRequirements{Requests: cpuAndMemory("100m", "8Mi"), Limits: cpuAndMemory("1", "32Mi")})},
		{Name: "guaranteed", Play: standInHasItsCgroup(corev1.PodQOSGuaranteed, corev1.ResourceRequirements{Limits: cpuAndMemory("400m", "32Mi")})},
		{Name: "tight-memory", Play: tightMemory},
		{Name: "user-namespace", Play: userNamespace},
		{Name: "resized-while-held", Play: resizedWhileHeld},
		{Name: "resized-at-work", Play: resizedAtWork},
		{Name: "frozen-first-process", Play: disk.firstProcessBlocks},
		{Name: "frozen-child", Play: disk.childBlocks},
		{Name: "explain-at-limit", Play: explainAtLimit},
		{Name: "nothing-left", Play: nothingLeft},
	}...)
}

func userNamespace(s *scene.Scene) {
	mapped := workload.Task("work", "cat /proc/self/uid_map; gate work")
	job, endWork := startJob(s, withProxy(mapped, proxy).Linger(0).With(func(pod *corev1.Pod) { pod.Spec.HostUsers = new(false) }))
	expectHeld(s, job.Pod(), endWork)
	if log := job.Pod().Logs("work"); !regexp.MustCompile(`(?m)^ *0 +[1-9]\d* +65536$`).MatchString(log) {
		s.Errorf("the pod's root is not mapped to another user: %s", log)
	}

	s.Await(scene.AgentUp)
	awaitFinished(s, job)
	checkWhatTheUserSees(s, job)
}

// ofPodOrContainer matches a pod's UID or a container's ID in the name of a cgroup or a unit.
var ofPodOrContainer = regexp.MustCompile(`pod[0-9a-f]{8}[-_]|[0-9a-f]{64}`)

// The kubelet removes what is inside a pod's cgroup, but a stand-in's and a trial's are outside.
func nothingLeft(s *scene.Scene) {
	s.Await(scene.Finale)
	if found := leftOnNode(s); len(found) == 0 {
		s.Fatal("the search does not find even the agent's cgroups")
	}

	s.Await(emptyNode)
	_, err := s.Node.Kubectl(s.Context(), "delete", "daemonsets,jobs,pods", "--all", "--all-namespaces", "--wait=false")
	s.Must(err)
	var found []string
	defer func() { s.Logf("left on the node: %v", found) }()
	s.EventuallySlowly("the cgroups and units of every pod and container to go", func() bool {
		found = leftOnNode(s)
		return len(found) == 0
	})
}

func leftOnNode(s *scene.Scene) (names []string) {
	s.Helper()
	root, err := s.Node.NodePath("/sys/fs/cgroup")
	s.Must(err)
	// Cgroups come and go during the walk, so its errors mean nothing.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			names = append(names, strings.TrimPrefix(path, root))
		}
		return nil
	})
	if s.Node.Options.PodCgroups == node.Systemd {
		units, err := s.Node.Systemctl(s.Context(), "list-units", "--all", "--plain", "--no-legend", "--type=scope,slice")
		s.Must(err)
		names = slices.AppendSeq(names, strings.Lines(units))
	}
	return slices.DeleteFunc(names, func(name string) bool { return !ofPodOrContainer.MatchString(name) })
}
