package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

const (
	// minGraceSeconds is the least time between signal and SIGKILL, as in the kubelet
	// (minimumGracePeriodInSeconds in pkg/kubelet/kuberuntime/kuberuntime_manager.go).
	minGraceSeconds = 2
	// maxStops is how often one container is stopped. Some runtimes deadlock under repeated stops of
	// a container that cannot die.
	maxStops = 2
)

// specGrace is the grace period of the pod's spec, in seconds.
func (p *podModel) specGrace() int64 {
	return ptr.Deref(p.Pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
}

// grace is the current grace period, in seconds. Deleting a finished pod may set it to 0 while the
// kubelet is still draining the sidecars, so those keep their own.
func (p *podModel) grace() int64 {
	requested := ptr.Deref(p.Pod.DeletionGracePeriodSeconds, p.specGrace())
	if p.Gone {
		requested = 0
	}
	if p.finishedBeforeDeletion() {
		return max(requested, p.specGrace())
	}
	return requested
}

func (p *podModel) finishedBeforeDeletion() bool {
	if p.terminal() || p.draining() {
		return true
	}
	// The API rounds its timestamps down to the second, so work that the deletion ended is never earlier.
	return p.workFinished() && (!p.deleting() || p.workEnded().Before(p.deletionRequested()))
}

// deletionRequested is when the pod was deleted, by the API's timestamps.
func (p *podModel) deletionRequested() time.Time {
	return p.Pod.DeletionTimestamp.Add(-seconds(ptr.Deref(p.Pod.DeletionGracePeriodSeconds, 0)))
}

// nextInStopOrder returns the instances whose turn it is: all that run but the native sidecars, and
// once those are down, the last native sidecar that runs (pkg/kubelet/kuberuntime/kuberuntime_termination_order.go).
func (p *podModel) nextInStopOrder() []instance {
	if others := filter(p.running(), func(inst instance) bool { return p.containerOf(inst).role != RoleNativeSidecar }); len(others) > 0 {
		return others
	}
	for _, c := range slices.Backward(p.withRole(RoleNativeSidecar)) {
		if c.runs() {
			return filter(c.instances, instance.MayRun)
		}
	}
	return nil
}

// smallestStop is the least that lets the kubelet carry on.
type smallestStop struct {
	next []instance
	// inHook says that the kubelet is inside the postStart hook of next, so has not run its preStop hook.
	inHook bool
	// stage belongs in the key of a deadline's clock. A kubelet that is busy with one container has not
	// begun to terminate the pod, and when it moves on, it begins with the whole grace period.
	stage string
}

func (r *ruleRun) findSmallestStop() smallestStop {
	hooked, ok := r.inPostStart()
	if !ok {
		return smallestStop{next: r.nextInStopOrder()}
	}
	// When the hook fails, the kubelet kills the container, preStop hook and all. Only an Event shows that
	// (startContainer in pkg/kubelet/kuberuntime/kuberuntime_container.go).
	events, _ := r.lookups.requestEvents(r.clocks.track("hook/"+string(hooked.ID), hooked.StartedAt))
	killing := killed(events, r.containerOf(hooked))
	return smallestStop{next: []instance{hooked}, inHook: !killing, stage: fmt.Sprint(hooked.ID, "/", killing)}
}

// stopRemedy stops the instances. Their preStop hooks are run only if the kubelet cannot have run them.
func (p *podModel) stopRemedy(instances []instance, graceSeconds int64, withHooks bool) *Remedy {
	graceSeconds = max(graceSeconds, minGraceSeconds)
	remedy := &Remedy{Action: ActionStop}
	for _, inst := range instances {
		remedy.Targets = append(remedy.Targets, Target{
			Name: inst.Name, ID: inst.ID, GraceSeconds: graceSeconds, PreStop: withHooks && p.containerOf(inst).hasPreStop(),
		})
	}
	return remedy
}

// selectStops returns the targets that can be stopped now, and whether any of the others still will be.
func (r *ruleRun) selectStops(targets []Target) (ready []Target, underway bool) {
	claimed := splitList(r.Pod.Annotations[AnnotationPreStopClaimed])
	for _, target := range targets {
		stop := r.history.Stops[target.ID]
		switch {
		case stop.InFlight:
			underway = true
			continue
		case stop.Ended >= maxStops:
			continue
		case stop.Ended > 0:
			target.PreStop = false
		case slices.Contains(claimed, strings.ToLower(target.ID.Short())):
			// Another agent, or this one before a restart, may be running the hook. It gets all its time.
			if !r.clocks.await(r.clocks.track("claim/"+string(target.ID), time.Time{}).Add(target.Grace())) {
				underway = true
				continue
			}
			target.PreStop = false
		}
		ready = append(ready, target)
	}
	return ready, underway
}

// ClaimPreStop returns the value of AnnotationPreStopClaimed that claims the targets' hooks, or ""
// if none of them asks for its hook.
func ClaimPreStop(pod *corev1.Pod, targets []Target) string {
	hooked := filter(targets, func(t Target) bool { return t.PreStop })
	if len(hooked) == 0 {
		return ""
	}
	claimed := splitList(pod.Annotations[AnnotationPreStopClaimed])
	for _, target := range hooked {
		claimed = append(claimed, target.ID.Short())
	}
	return strings.Join(claimed, ",")
}
