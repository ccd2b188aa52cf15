package cri

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/rand"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/standin"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	// annotationStandIn marks podmedic's containers, with one of the two values.
	annotationStandIn = "podmedic.io/stand-in"
	standInReal       = "true"
	standInTrial      = "trial"

	// agentContainer is the name of the agent's container in its pod.
	agentContainer = "podmedic"
	nobody         = 65534
)

// sandboxSetup is a sandbox, and how a stand-in is run in it.
type sandboxSetup struct {
	id      reconcile.SandboxID
	handler string
	// config is what the kubelet sent when it made the sandbox, but for the cgroup.
	config  *runtimeapi.PodSandboxConfig
	image   string
	command []string
	mounts  []*runtimeapi.Mount
}

// sandboxKind is what, beside the node, decides whether a stand-in can start.
type sandboxKind struct {
	handler       string
	userNamespace bool
}

func (s sandboxSetup) namespaces() *runtimeapi.NamespaceOption {
	return s.config.GetLinux().GetSecurityContext().GetNamespaceOptions()
}

func (s sandboxSetup) kind() sandboxKind {
	return sandboxKind{s.handler, len(s.namespaces().GetUsernsOptions().GetUids()) > 0}
}

func (c *Client) readSandboxSetup(ctx context.Context, id reconcile.SandboxID) (sandboxSetup, error) {
	reply, err := c.runtime.PodSandboxStatus(ctx, &runtimeapi.PodSandboxStatusRequest{PodSandboxId: string(id), Verbose: true})
	if err != nil {
		return sandboxSetup{}, failed("read sandbox "+id.Short(), err)
	}
	var info struct {
		Image  string                       `json:"image"`
		Config *runtimeapi.PodSandboxConfig `json:"config"`
	}
	if json.Unmarshal([]byte(reply.GetInfo()["info"]), &info) != nil || info.Config.GetMetadata() == nil {
		return sandboxSetup{}, errors.New("the runtime does not reveal the sandbox's configuration")
	}
	// Without it the runtime ignores a container's log path; see baseConfig.
	if !path.IsAbs(info.Config.GetLogDirectory()) {
		return sandboxSetup{}, errors.New("the sandbox has no log directory")
	}
	if linux := info.Config.GetLinux(); linux != nil {
		linux.CgroupParent = abovePodCgroup(linux.GetCgroupParent())
	}
	s := sandboxSetup{id: id, handler: reply.GetStatus().GetRuntimeHandler(), config: info.Config, image: info.Image}
	executable, err := os.Executable()
	if err != nil {
		return sandboxSetup{}, err
	}
	if c.options.AgentPod != "" {
		s.command = []string{executable}
		s.image, err = c.agentImage(ctx)
		return s, err
	}
	if s.image == "" {
		return sandboxSetup{}, errors.New("the runtime does not reveal the sandbox's image")
	}
	mappings, err := os.ReadFile("/proc/self/maps")
	s.command, s.mounts = mountProgram(executable, string(mappings))
	return s, err
}

func (c *Client) agentImage(ctx context.Context) (string, error) {
	own, err := c.listContainers(ctx, &runtimeapi.ContainerFilter{
		State:         &runtimeapi.ContainerStateValue{State: runtimeapi.ContainerState_CONTAINER_RUNNING},
		LabelSelector: map[string]string{labelPodUID: string(c.options.AgentPod), labelContainerName: agentContainer},
	})
	if err != nil {
		return "", err
	}
	if len(own) == 0 {
		return "", fmt.Errorf("the runtime has no container %q in the agent's pod %s: check POD_UID", agentContainer, c.options.AgentPod)
	}
	return own[0].GetImageRef(), nil
}

// baseConfig is a container with no capability, volume, environment or root user.
//
// It must have a log path. When the kubelet removes a container, it deletes every file that begins with
// that path; with none, it deletes the entries of its working directory, which is the node's root.
// The name must not end in .log, or log shippers would read a linked log all over again.
func (s sandboxSetup) baseConfig(name string, role standin.Role) *runtimeapi.ContainerConfig {
	pod, namespaces := s.config.GetMetadata(), s.namespaces()
	return &runtimeapi.ContainerConfig{
		Metadata:   &runtimeapi.ContainerMetadata{Name: name},
		Image:      &runtimeapi.ImageSpec{Image: s.image},
		Command:    s.commandFor(role),
		WorkingDir: "/",
		LogPath:    name + ".stand-in",
		Mounts:     s.mounts,
		Labels: map[string]string{
			labelPodUID: pod.GetUid(), labelPodName: pod.GetName(), labelPodNamespace: pod.GetNamespace(), labelContainerName: name,
		},
		Linux: &runtimeapi.LinuxContainerConfig{SecurityContext: &runtimeapi.LinuxContainerSecurityContext{
			RunAsUser:    &runtimeapi.Int64Value{Value: nobody},
			RunAsGroup:   &runtimeapi.Int64Value{Value: nobody},
			Capabilities: &runtimeapi.Capability{DropCapabilities: []string{"ALL"}},
			// This also spares the runtime a mount of the image to look up groups.
			SupplementalGroupsPolicy: runtimeapi.SupplementalGroupsPolicy_Strict,
			NoNewPrivs:               true,
			ReadonlyRootfs:           true,
			Seccomp:                  &runtimeapi.SecurityProfile{ProfileType: runtimeapi.SecurityProfile_RuntimeDefault},
			NamespaceOptions: &runtimeapi.NamespaceOption{
				Network: namespaces.GetNetwork(), Ipc: namespaces.GetIpc(), UsernsOptions: namespaces.GetUsernsOptions(),
				Pid: runtimeapi.NamespaceMode_CONTAINER,
			},
		}},
	}
}

func (s sandboxSetup) trialConfig(name string) *runtimeapi.ContainerConfig {
	config := s.baseConfig(name, standin.Trial)
	config.Annotations = map[string]string{annotationStandIn: standInTrial}
	return config
}

// standInConfig describes the instance after the sidecar's newest, which is nil if it was never created.
// Its attempt is the one with which the kubelet would restart the sidecar on seeing it wait, so the
// runtime refuses that.
func (s sandboxSetup) standInConfig(target reconcile.Target, sidecar *runtimeapi.ContainerStatus) *runtimeapi.ContainerConfig {
	attempt := sidecar.GetMetadata().GetAttempt() + 1
	config := s.instanceConfig(target, sidecar, target.Name, strconv.FormatUint(uint64(attempt), 10))
	config.Metadata.Attempt = attempt
	return config
}

// coverConfig describes a stand-in that has the sidecar's name only in its label. The kubelet's status
// goes by the label, but its garbage collector by the name (pkg/kubelet/kuberuntime/kuberuntime_gc.go),
// and would keep only the newest instance.
func (s sandboxSetup) coverConfig(target reconcile.Target, sidecar *runtimeapi.ContainerStatus) *runtimeapi.ContainerConfig {
	name := "podmedic-cover-" + rand.String(8)
	return s.instanceConfig(target, sidecar, name, name)
}

func (s sandboxSetup) instanceConfig(target reconcile.Target, sidecar *runtimeapi.ContainerStatus, name, logName string) *runtimeapi.ContainerConfig {
	role := standin.Success
	if target.HandOver {
		role = standin.HandOver
	}
	config := s.baseConfig(name, role)
	config.Labels[labelContainerName] = target.Name
	config.Annotations = map[string]string{annotationStandIn: standInReal, annotationRestartCount: "0"}
	if sidecar == nil {
		return config
	}
	maps.Copy(config.Labels, sidecar.GetLabels())
	// The kubelet's annotations carry the restart count, which so stays as it is. Others can ask for devices.
	for key, value := range sidecar.GetAnnotations() {
		if strings.HasPrefix(key, "io.kubernetes.") {
			config.Annotations[key] = value
		}
	}
	// The link to the sidecar's log is in a folder of its own, or the kubelet would count the log twice
	// towards the pod's storage limit.
	folder := path.Join(target.Name, "stand-in")
	if err := os.Mkdir(path.Join(s.config.GetLogDirectory(), folder), 0o755); err == nil || errors.Is(err, fs.ErrExist) {
		config.LogPath = path.Join(folder, logName+".out")
	}
	return config
}

func (s sandboxSetup) commandFor(role standin.Role) []string {
	return append(slices.Clip(s.command), string(role))
}

func (s sandboxSetup) logOf(config *runtimeapi.ContainerConfig) string {
	return path.Join(s.config.GetLogDirectory(), config.GetLogPath())
}

func isOwn(annotations map[string]string) bool { return annotations[annotationStandIn] != "" }

// abovePodCgroup returns the parent of a pod's cgroup, under either driver. Inside the pod's own, a
// stand-in would count against the pod's limits, and the kernel could kill the sidecar to make room for it.
func abovePodCgroup(cgroup string) string {
	if parent := path.Dir(cgroup); strings.Contains(path.Base(cgroup), "pod") && len(parent) > 1 {
		return parent
	}
	return cgroup
}
