package reconcile

import (
	"slices"

	"k8s.io/utils/ptr"
)

const (
	causeFinalizerNotRemoved   Cause = "FinalizerNotRemoved"
	causeSandboxCreationHangs  Cause = "SandboxCreationHangs"
	causeNetworkTeardownHangs  Cause = "NetworkTeardownHangs"
	causeNetworkTeardownFails  Cause = "NetworkTeardownFails"
	causePreStopSleep          Cause = "PreStopSleep"
	causeVolumeNotReleased     Cause = "VolumeNotReleased"
	causeKubeletCleanupPending Cause = "KubeletCleanupPending"
)

var deletionBlockedCauses = []Cause{
	causeFinalizerNotRemoved, causeSandboxCreationHangs, causeNetworkTeardownHangs, causeNetworkTeardownFails,
	causePreStopSleep, causeVolumeNotReleased, causeKubeletCleanupPending,
}

func deletionBlocked(r *ruleRun) []evidence {
	if !r.deleting() || !r.Runtime.Stopped() {
		return nil
	}
	e := evidence{started: r.clocks.track("stopped", latest(r.deletionRequested(), r.lastExit()))}
	var events []KubeletEvent
	if r.awaitLookup(e.started.Add(r.rule.After)) {
		events, _ = r.lookups.requestEvents(e.started)
	}
	e.finalizers = r.Pod.Finalizers
	e.lastWarning, _ = lastEvent(events, func(event KubeletEvent) bool { return event.Warning })
	// The kubelet's last step is to delete the pod with grace 0 (syncPod in pkg/kubelet/status/status_manager.go).
	if len(r.Pod.Finalizers) > 0 && ptr.Deref(r.Pod.DeletionGracePeriodSeconds, 0) == 0 {
		e.cause = causeFinalizerNotRemoved
	} else {
		findUnfinishedStep(r.podModel, &e, events)
	}
	return []evidence{e}
}

// findUnfinishedStep names the step of termination that the kubelet has not got past. The steps are: hooks
// and containers, the sandbox and its network, the terminal phase, volumes, the rest (SyncTerminatingPod
// and SyncTerminatedPod in pkg/kubelet/kubelet.go).
func findUnfinishedStep(p *podModel, e *evidence, events []KubeletEvent) {
	_, killFailed := lastEvent(events, func(event KubeletEvent) bool { return event.Reason == "FailedKillPod" })
	networkLeft := slices.ContainsFunc(p.Runtime.Previous, func(s Sandbox) bool { return s.NetworkLeft })
	sleeping := filter(p.containers, func(c container) bool {
		return c.hasPreStop() && c.Lifecycle.PreStop.Sleep != nil && c.status.State.Running != nil
	})
	// A volume on the node alone can block the deletion only in the last step. Others are never given up.
	unmounting := p.terminal() && !networkLeft
	e.volumes, e.deviceClaims = p.volumes(unmounting), p.deviceClaims()
	hasStorage := len(e.volumes)+len(e.deviceClaims) > 0
	// CRI does not list a sandbox that is being made, and the kubelet starts the containers in it even
	// if the pod is gone by then. A sandbox that is ready can be stopped, which prevents that.
	mayMakeSandbox := p.Runtime.Active == nil && !p.terminationBegun(events)

	switch {
	case mayMakeSandbox && len(p.Runtime.Previous) == 0:
		e.cause = causeSandboxCreationHangs
	case networkLeft && !killFailed:
		e.cause = causeNetworkTeardownHangs
	case networkLeft || (killFailed && !p.terminal()):
		e.cause = causeNetworkTeardownFails
	case len(sleeping) > 0 && p.Runtime.Active != nil:
		e.cause, e.containers, e.seconds = causePreStopSleep, sleeping[:1], sleeping[0].Lifecycle.PreStop.Sleep.Seconds
	case unmounting && hasStorage:
		e.cause = causeVolumeNotReleased
	default:
		e.cause = causeKubeletCleanupPending
	}
	switch {
	case hasStorage:
		e.withhold(obstacle{kind: storageMayBeInUse})
	case mayMakeSandbox:
		e.withhold(obstacle{kind: kubeletMayMakeSandbox})
	default:
		e.remedy = &Remedy{Action: ActionDelete}
	}
}
