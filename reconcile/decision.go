package reconcile

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Decision is what follows from an Input.
type Decision struct {
	// Skipped says why the pod was not judged, if it was not.
	Skipped string `json:"skipped,omitempty"`
	// Findings holds the rules whose evidence is there, in order of precedence.
	Findings []Finding `json:"findings,omitempty"`
	// Remedy is the one step to take now.
	Remedy *Remedy `json:"remedy,omitempty"`
	// DryRun is the step that Policy.DryRun alone keeps from being taken now.
	DryRun *Remedy `json:"dryRun,omitempty"`
	// Cover holds sidecars whose stand-ins are to be created at once, and not started until a Remedy says so.
	Cover []Target `json:"cover,omitempty"`
	// Discard holds stand-ins to remove at once, in this order. Decide again after that.
	Discard []ContainerID `json:"discard,omitempty"`
	// Release holds containers of [Sandbox.HeldNames] to remove. A failure to do so need not hold up the rest.
	Release []ContainerID `json:"release,omitempty"`
	// Events are to be recorded before Conditions are written, each Key once.
	Events []Event `json:"events,omitempty"`
	// Conditions are those that differ from the pod's.
	Conditions []corev1.PodCondition `json:"conditions,omitempty"`
	// Pull is the image pull that the pod is known to wait for. Those of other pods may be queued behind it.
	Pull  *Pull `json:"pull,omitempty"`
	Needs Needs `json:"needs,omitzero"`
	// WakeAt is when to decide again if nothing changes. It is zero if there is no need to.
	WakeAt time.Time `json:"wakeAt,omitzero"`
	// Clocks goes into the next Input.
	Clocks Clocks `json:"-"`
}

// Finding is a rule whose evidence is there.
type Finding struct {
	Rule Rule `json:"rule"`
	// Cause is empty only while the rule cannot yet check a finding that an agent of version 0.1.0 made.
	Cause Cause `json:"cause,omitempty"`
	// Concerns is never nil.
	Concerns *Concerns `json:"concerns,omitempty"`
	// Message says what is wrong and what podmedic does about it, and ends with NextStep. Both are printable,
	// and change only with the facts. Their wording may change in any release.
	Message  string `json:"message"`
	NextStep string `json:"nextStep,omitempty"`
	// Command is the one with which NextStep ends, if there is one to paste.
	Command string `json:"command,omitempty"`
	// Since is when the evidence appeared, and DueAt when it will have lasted for the rule's after.
	Since time.Time `json:"since"`
	DueAt time.Time `json:"dueAt"`
	// Reported says that the finding belongs on the pod: it is due, and was not remedied at once.
	Reported bool `json:"reported"`
	// Plan is the remedy that the policy allows, whether or not its time, DueAt, has come. It is nil while
	// that cannot come as things are, such as when the kubelet is down.
	Plan *Remedy `json:"plan,omitempty"`
}

// Cause says in one CamelCase word why a rule applies. It keeps its meaning in every release, though a
// release may add others. docs/rules.md describes each.
type Cause string

// Concerns names the things that a finding is about.
type Concerns struct {
	Containers     []string `json:"containers,omitempty"`
	Volumes        []string `json:"volumes,omitempty"`
	DeviceClaims   []string `json:"deviceClaims,omitempty"`
	Finalizers     []string `json:"finalizers,omitempty"`
	Images         []string `json:"images,omitempty"`
	ReadinessGates []string `json:"readinessGates,omitempty"`
	// Objects holds other API objects, as Kind/name. One that has a namespace is in the pod's.
	Objects []string `json:"objects,omitempty"`
	// PIDs are as the node sees them.
	PIDs []int `json:"pids,omitempty"`
}

// Remedy is one step that frees a pod.
type Remedy struct {
	Rule   Rule   `json:"rule"`
	Cause  Cause  `json:"cause,omitempty"`
	Action Action `json:"action"`
	// Targets are the containers of ActionStop and ActionStandIn.
	Targets []Target `json:"targets,omitempty"`
	// Step says in words what is done, and Evidence why.
	Step     string `json:"step"`
	Evidence string `json:"evidence"`
	// Message is both as whole sentences, for the Event that tells of the remedy.
	Message string `json:"message"`
	// Since is when the evidence appeared.
	Since time.Time `json:"since"`
}

// Disruptive reports whether the remedy counts towards the rate limit.
func (r Remedy) Disruptive() bool {
	return r.Action == ActionEvict || r.Action == ActionDelete || r.Rule == StrayContainer
}

// Target is a container to stop, or to place a stand-in for.
type Target struct {
	Name string `json:"name"`
	// ID is the instance to stop. For a stand-in it is the container's newest instance, if it has one.
	ID ContainerID `json:"id,omitempty"`
	// GraceSeconds is the time between the stop signal and SIGKILL, and also the limit for the hook.
	GraceSeconds int64 `json:"graceSeconds,omitempty"`
	// PreStop asks for the container's preStop hook to be run before the signal. The caller must first
	// write ClaimPreStop's result to the pod, on condition that the pod has not changed.
	PreStop bool `json:"preStop,omitempty"`
	// HandOver asks for a stand-in that exits with a failure. It only makes the kubelet begin the pod's
	// termination, and is then discarded, so that the sidecar's own exit code counts.
	HandOver bool `json:"handOver,omitempty"`
}

// Grace returns GraceSeconds as a Duration.
func (t Target) Grace() time.Duration { return seconds(t.GraceSeconds) }

// Event is a Warning about the pod. If the pod is gone, it belongs on the Node.
type Event struct {
	// Key is the same for every repetition of one occurrence, also across restarts of the caller.
	Key     string `json:"key"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Needs names the Lookups that the decision rests on, each with the greatest age that will do.
// Zero means not needed. Fetch what is missing or older, and decide again before any effect.
type Needs struct {
	Lease          time.Duration `json:"lease,omitempty"`
	Events         time.Duration `json:"events,omitempty"`
	Owner          time.Duration `json:"owner,omitempty"`
	KubeletVersion time.Duration `json:"kubeletVersion,omitempty"`
	Host           time.Duration `json:"host,omitempty"`
	// Urgent says that a pod whose work is finished waits for the Events. A caller that rations them should serve it first.
	Urgent bool `json:"urgent,omitempty"`
	// Immediate says that the Events are of use only before the kubelet's next look at the pod, which comes within a second.
	Immediate bool `json:"immediate,omitempty"`
}
