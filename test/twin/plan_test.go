package twin

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// A form is one of the two ways to write a plan's sidecars.
type form string

const (
	declared form = "declared"
	native   form = "native"
)

// A plan is everything that the two forms of a Job share.
type plan struct {
	restartPolicy corev1.RestartPolicy
	backoffLimit  int32
	graceSeconds  int64
	// linger is the value of the annotation, and empty for the agent's default.
	linger   string
	memory   memory
	deletion deletion

	inits    []task
	mains    []task
	sidecars []sidecar
	// mainsAt is the number of sidecars that the declared form lists before the main containers.
	mainsAt int
	// byMain declares the sidecars by naming the main containers.
	byMain bool
}

type memory string

const (
	unlimited memory = "none"
	roomy     memory = "a limit for each container"
	// tight has the sidecar hold nearly all of the pod's limit.
	tight memory = "tight"
)

// A deletion is the moment at which the pod is deleted.
type deletion string

const (
	notDeleted   deletion = "none"
	whileWorking deletion = "while the work runs"
	// byBackoffLimit is the Job controller's deletion, once the work has been restarted.
	byBackoffLimit deletion = "by backoffLimit"
	afterWork      deletion = "once the API shows the work's exit"
	whileDraining  deletion = "once a sidecar is being stopped"
)

// killsWork reports whether the work runs until it is signalled.
func (d deletion) killsWork() bool { return d == whileWorking || d == byBackoffLimit }

// A task is an init container or a main container.
type task struct {
	name   string
	length time.Duration
	pull   time.Duration
	// exitCode is that of every run, or with failsOnce that of the Job's first run alone.
	exitCode  int32
	failsOnce bool
	// restartsItself gives the container a restart policy of its own, OnFailure.
	restartsItself bool
	postStart      postStart
	livenessProbe  bool
	// These matter only to work that is killed.
	preStop preStop
	deaf    bool
}

type sidecar struct {
	name   string
	pull   time.Duration
	ending ending
	// drain and exitCode are its answer to SIGTERM.
	drain    time.Duration
	exitCode int32
	// ownExitCode is the code with which it crashes or leaves.
	ownExitCode int32
	// leavesAfter counts from the work's exit.
	leavesAfter time.Duration

	postStart postStart
	preStop   preStop
	// listensAfter is how long its probes fail.
	listensAfter                                time.Duration
	startupProbe, readinessProbe, livenessProbe bool
}

type ending string

const (
	drains ending = "drains"
	deaf   ending = "is deaf"
	leaves ending = "leaves after the work"
	// These three exit before the work does. The first two drain if they are restarted.
	crashesAtStart ending = "crashes at its start"
	crashesOnce    ending = "crashes once"
	crashLoops     ending = "crashes again when restarted"
)

type postStart string

const (
	noPostStart    postStart = "none"
	quickPostStart postStart = "quick"
	slowPostStart  postStart = "slow"
	// endlessPostStart is still running when its container exits.
	endlessPostStart postStart = "endless"
)

type preStop string

const (
	noPreStop      preStop = "none"
	quickPreStop   preStop = "quick"
	slowPreStop    preStop = "slow"
	failingPreStop preStop = "fails"
	sleepPreStop   preStop = "the kubelet's sleep"
	// endlessPreStop outlasts the grace period.
	endlessPreStop preStop = "endless"
)

func (s sidecar) crashes() bool {
	return s.ending == crashesAtStart || s.ending == crashesOnce || s.ending == crashLoops
}

func (s sidecar) leaves() bool { return s.ending == leaves }

// restartsSidecar reports whether the kubelet restarts the sidecar when it exits by itself.
func (p plan) restartsSidecar(f form, s sidecar) bool {
	return f == native || p.restartPolicy == corev1.RestartPolicyOnFailure && s.ownExitCode != 0
}

// gated reports whether the work waits for the test, because something must happen before it ends.
func (p plan) gated() bool {
	return p.memory == tight || p.deletion.killsWork() || slices.ContainsFunc(p.sidecars, sidecar.crashes)
}

func (p plan) containerNames() []string {
	var names []string
	for _, t := range slices.Concat(p.inits, p.mains) {
		names = append(names, t.name)
	}
	for _, s := range p.sidecars {
		names = append(names, s.name)
	}
	return names
}
