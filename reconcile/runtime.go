package reconcile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// ContainerID is the runtime's ID of one instance of a container, without the API's scheme prefix.
type ContainerID string

// Short returns the ID as crictl shows it.
func (id ContainerID) Short() string { return shortID(string(id)) }

// StatusID returns the instance that a status describes. It is empty if there is none.
func StatusID(status corev1.ContainerStatus) ContainerID {
	_, id, _ := strings.Cut(status.ContainerID, "://")
	return ContainerID(id)
}

func allStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses)
}

// SandboxID is the runtime's ID of a sandbox.
type SandboxID string

// Short returns the ID as crictl shows it.
func (id SandboxID) Short() string { return shortID(string(id)) }

func shortID(id string) string { return id[:min(len(id), 13)] }

// State is a container's state in the runtime.
type State string

// The states. A container in StateUnknown may be running.
const (
	StateCreated State = "Created"
	StateRunning State = "Running"
	StateExited  State = "Exited"
	StateUnknown State = "Unknown"
)

// Container is one instance of a container.
type Container struct {
	ID         ContainerID `json:"id"`
	Name       string      `json:"name"`
	Attempt    uint32      `json:"attempt,omitempty"`
	State      State       `json:"state"`
	ExitCode   int32       `json:"exitCode,omitempty"`
	CreatedAt  time.Time   `json:"createdAt,omitzero"`
	StartedAt  time.Time   `json:"startedAt,omitzero"`
	FinishedAt time.Time   `json:"finishedAt,omitzero"`
	// Images are the names by which the runtime knows the instance's image.
	Images []string `json:"images,omitempty"`
	// StandIn marks an instance that podmedic placed.
	StandIn bool `json:"standIn,omitempty"`
	// ExitAnnounced says that the runtime's event stream has announced an exit that State does not show.
	// ExitCode is then the announced one.
	ExitAnnounced bool `json:"exitAnnounced,omitempty"`
	// FirstExecDiedWithIt says that the first command executed in the instance was seen to be killed by the instance's exit.
	FirstExecDiedWithIt bool `json:"firstExecDiedWithIt,omitempty"`
}

// MayRun reports whether the instance may have a process.
func (c Container) MayRun() bool { return c.State != StateCreated && c.State != StateExited }

// Sandbox is one sandbox of a pod, with its containers.
type Sandbox struct {
	ID        SandboxID `json:"id"`
	Attempt   uint32    `json:"attempt,omitempty"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
	Ready     bool      `json:"ready,omitempty"`
	// NetworkLeft says that the sandbox is not ready, yet still holds its address.
	NetworkLeft bool `json:"networkLeft,omitempty"`
	// Foreign marks a sandbox that the kubelet did not make.
	Foreign    bool        `json:"foreign,omitempty"`
	Containers []Container `json:"containers,omitempty"`
	HeldNames  []HeldName  `json:"heldNames,omitempty"`
}

// HeldName is a container of podmedic's that has the name of a sidecar's next instance, so that the kubelet cannot start that.
type HeldName struct {
	ID      ContainerID `json:"id"`
	Sidecar string      `json:"sidecar"`
}

// RuntimePod is a pod as the runtime has it.
type RuntimePod struct {
	// Active is the newest sandbox, if that is ready.
	Active *Sandbox `json:"active,omitempty"`
	// Previous holds every other sandbox, newest first.
	Previous []Sandbox `json:"previous,omitempty"`
	// Unreadable is set, and the rest empty, if the state is not known.
	Unreadable Unreadable `json:"unreadable,omitempty"`
}

// Unreadable says why a pod's runtime state is not known.
type Unreadable string

// The reasons for an unknown state.
const (
	// UnreadableRuntime means that the runtime as a whole does not answer, or answers wrongly.
	UnreadableRuntime Unreadable = "Runtime"
	// UnreadableTimeout means that calls about this pod time out while the runtime answers others.
	UnreadableTimeout Unreadable = "Timeout"
	// UnreadableNoAccess means that the caller has only the API. It gets findings, but nothing to do or to write.
	UnreadableNoAccess Unreadable = "NoAccess"
)

// NewRuntimePod tells a pod's active sandbox from its previous ones.
func NewRuntimePod(sandboxes []Sandbox) RuntimePod {
	sorted := slices.SortedFunc(slices.Values(sandboxes), func(a, b Sandbox) int {
		return cmp.Or(cmp.Compare(b.Attempt, a.Attempt), b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID))
	})
	if len(sorted) > 0 && sorted[0].Ready {
		return RuntimePod{Active: &sorted[0], Previous: sorted[1:]}
	}
	return RuntimePod{Previous: sorted}
}

// Sandboxes returns every sandbox, newest first.
func (r RuntimePod) Sandboxes() []Sandbox {
	if r.Active == nil {
		return r.Previous
	}
	return append([]Sandbox{*r.Active}, r.Previous...)
}

// Stopped reports whether it is known that nothing runs in any sandbox.
func (r RuntimePod) Stopped() bool {
	return r.Unreadable == "" && !slices.ContainsFunc(r.Sandboxes(), func(s Sandbox) bool {
		return slices.ContainsFunc(s.Containers, Container.MayRun)
	})
}

// Matches reports whether this proves the runtime to be that of the pod's kubelet: it has a container that
// the pod's status names or, while that names none, the pod's ready sandbox. Any other sandbox may be
// a leftover in a runtime that the node no longer uses.
func (r RuntimePod) Matches(pod *corev1.Pod) bool {
	named := filter(allStatuses(pod), func(s corev1.ContainerStatus) bool { return StatusID(s) != "" })
	if len(named) == 0 {
		return r.Active != nil
	}
	return slices.ContainsFunc(r.Sandboxes(), func(s Sandbox) bool {
		return slices.ContainsFunc(s.Containers, func(c Container) bool {
			return slices.ContainsFunc(named, func(s corev1.ContainerStatus) bool { return StatusID(s) == c.ID })
		})
	})
}
