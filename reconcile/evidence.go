package reconcile

import (
	"time"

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
	return &Concerns{
		Containers: bounded(namesOf(d.containers)),
		Volumes:    bounded(d.volumes), DeviceClaims: bounded(d.deviceClaims), Finalizers: bounded(d.finalizers),
	}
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
	noAccessToNode

	// The remedy is due, but cannot go now.
	dryRun
	kubeletDown
	leaseUnread
	eventsUnread
	lookupFailed
	stopsExhausted
	remedyFailed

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
	copyToKeepUnknown
	countedSidecarRestarts
	sidecarAlwaysRestarts
	clockSetBack
)
