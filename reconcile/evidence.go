package reconcile

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/text"
)

// evidence is what a rule has found. It holds no words.
type evidence struct {
	diagnosis
	// started is when the wait began, and allowance is how much of it is normal: a grace period,
	// a back-off. The evidence counts from the end of that, and not before notBefore.
	started   time.Time
	allowance time.Duration
	notBefore time.Time
	// minAfter raises the rule's after.
	minAfter time.Duration
	// certain marks a failure that Kubernetes or the node states, as opposed to a wait that may yet end well.
	certain bool

	// remedy is nil if there is none. Then obstacle may say why.
	remedy   *Remedy
	obstacle obstacle
	// beyondKubelet marks a remedy that no kubelet would ever carry out, so none needs to be waited for.
	beyondKubelet bool
}

func (e evidence) from() time.Time { return latest(e.started.Add(e.allowance), e.notBefore) }

// withhold takes the remedy away.
func (e *evidence) withhold(why obstacle) { e.remedy, e.obstacle = nil, why }

// diagnosis is a cause, and the things concerned. Each cause fills in what it has.
type diagnosis struct {
	cause Cause
	// containers are those at fault, and instances the ones that an operator would stop by hand.
	containers []container
	instances  []instance
	// related are the containers that those wait for, or that have run without them.
	related                           []container
	volumes, deviceClaims, finalizers []string
	images                            []string
	gates                             []corev1.PodConditionType
	objects                           []object
	processes                         []Process
	// key is the one that the first of the objects lacks.
	key string
	// said is Kubernetes' own word on the matter, redacted.
	said string
	// since is when the step began that has not ended, by the node's timestamps.
	since time.Time
	// ended is how the first of the containers last ended.
	ended *corev1.ContainerStateTerminated
	// ahead is another pod's pull that began earlier.
	ahead Pull
	// mounted says that the volumes are known to be mounted, and are not merely those that may be.
	mounted bool
	// inMemory says that each of those is a file system in the node's memory.
	inMemory bool
	// holdsData says that one of those is more than a copy in memory, such as the token or a Secret.
	holdsData bool
	// safeToForce says that a forced deletion would do no harm.
	safeToForce bool
	kubeletDown bool
	// seconds is the period that is over, or is being waited out.
	seconds int64
	// stopsExhausted says that podmedic has stopped the instances as often as it ever does.
	stopsExhausted bool
	// lastWarning is the kubelet's, if that may help.
	lastWarning KubeletEvent
}

func (d diagnosis) concerns() *Concerns {
	// A pod can have any number of each, and their names come from its author.
	const most, longest = 20, 253
	bounded := func(names []string) []string {
		var kept []string
		for _, name := range names[:min(len(names), most)] {
			kept = append(kept, text.Clip(name, longest))
		}
		return kept
	}
	concerns := &Concerns{
		Containers: bounded(namesOf(d.containers)), Images: bounded(d.images), ReadinessGates: bounded(texts(d.gates)), Objects: bounded(texts(d.objects)),
		Volumes: bounded(d.volumes), DeviceClaims: bounded(d.deviceClaims), Finalizers: bounded(d.finalizers),
	}
	for _, process := range d.processes[:min(len(d.processes), most)] {
		concerns.PIDs = append(concerns.PIDs, process.PID)
	}
	return concerns
}

func texts[T corev1.PodConditionType | object](things []T) []string {
	var all []string
	for _, thing := range things {
		all = append(all, fmt.Sprint(thing))
	}
	return all
}

// object is an API object that a pod refers to.
type object struct {
	kind objectKind
	name string
}

type objectKind string

const (
	kindSecret           objectKind = "Secret"
	kindConfigMap        objectKind = "ConfigMap"
	kindServiceAccount   objectKind = "ServiceAccount"
	kindPersistentVolume objectKind = "PersistentVolume"
	kindPod              objectKind = "Pod"
)

func (o object) String() string { return string(o.kind) + "/" + o.name }

// objectNames names those of one kind.
func (d diagnosis) objectNames(kind objectKind) []string {
	var names []string
	for _, o := range d.objects {
		if o.kind == kind {
			names = append(names, o.name)
		}
	}
	return names
}

// obstacle is why a remedy is not carried out. The zero value means that there is none.
type obstacle struct {
	kind obstacleKind
	// container is the one that it is about, and detail an error's text.
	container container
	detail    string
}

type obstacleKind int

const (
	noObstacle obstacleKind = iota

	// The policy or the pod forbids every remedy.
	modeIsReport
	agentsOwnPod
	podIgnored
	annotationInvalid
	outOfScope
	noConfiguration
	paused
	noAccessToNode

	// The remedy is due, but cannot go now.
	dryRun
	kubeletDown
	leaseUnread
	eventsUnread
	lookupFailed
	stopsExhausted
	remedyFailed
	remedyHangs

	// The rule has found the remedy unsafe.
	kubeletMayBePulling
	kubeletIsStopping
	kubeletMayRunPreStop
	kubeletMayMakeSandbox
	storageMayBeInUse
	podIsCritical
	nothingRecreatesPod
	jobMayFail
	podMayBeRecovering
	nextPodSticksToo
	copyToKeepUnknown
	countedSidecarRestarts
	sidecarAlwaysRestarts
	clockSetBack
	noRoomForStandIn
	noRoomButCanStop
)
