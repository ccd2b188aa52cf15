package reconcile

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"
)

// postStartPatience is how long a postStart hook counts as merely slow.
const postStartPatience = 30 * time.Second

func sidecarsNotSignalled(p *podView, _ RuleInfo) []evidence {
	// The hook's clock runs before the deletion too.
	held, inHook := p.inPostStart()
	var hookSince time.Time
	if inHook {
		hookSince = p.since("postStart/"+string(held.ID), held.StartedAt)
	}
	next := p.nextInStopOrder()
	if !p.deleting() || len(next) == 0 || p.memberOf(next[0]).role != RoleNativeSidecar {
		return nil
	}
	if !inHook {
		return p.waitsForUnstartedSidecar(next)
	}
	if held.ID != next[0].ID || !p.smallestStop().inHook {
		return nil
	}
	return []evidence{{
		started:   p.since("unsignalled/"+string(held.ID), p.deletionRequested()),
		notBefore: hookSince.Add(postStartPatience),
		facts:     fmt.Sprintf("The pod is being deleted, but the kubelet cannot signal sidecar %s: it is still inside that sidecar's postStart hook.", held.Name),
		advice:    "Give the hook a time limit. " + stopByHand(next),
		remedy:    p.stopRemedy(next, p.grace(), true),
	}}
}

func (p *podView) waitsForUnstartedSidecar(next []instance) []evidence {
	sidecar := p.memberOf(next[0])
	sidecars := p.withRole(RoleNativeSidecar)
	later := sidecars[slices.IndexFunc(sidecars, func(m member) bool { return m.Name == sidecar.Name })+1:]
	// The status is frozen when termination begins. A sidecar that it shows running was stopped by the
	// kubelet in its turn, and holds nothing up.
	absent := filter(later, func(m member) bool { return m.status.State.Running == nil })
	if len(absent) == 0 {
		return nil
	}
	p.need(&p.out.Needs.KubeletVersion, time.Minute)
	if !waitsForUnstarted(p.Lookups.KubeletVersion) {
		return nil
	}
	e := evidence{
		started: p.since("unsignalled", p.deletionRequested()),
		facts: fmt.Sprintf("The pod is being deleted, but kubelet %s does not signal sidecar %s: it waits for %s, which is not running.",
			quote(p.Lookups.KubeletVersion), sidecar.Name, memberNames(absent)),
		advice: "Kubelets 1.29.8, 1.30.4 and later do not have this fault. " + stopByHand(next),
	}
	if sidecar.hasPreStop() {
		e.obstacle = "podmedic sends no signal before the deadline, because the kubelet may still be running the sidecar's preStop hook."
	} else {
		e.remedy = p.stopRemedy(next, p.grace(), false)
	}
	return []evidence{e}
}

// waitsForUnstarted reports whether the kubelet lacks the fix of kubernetes/kubernetes#125935.
// Before 1.29 it kept no order at all.
func waitsForUnstarted(kubeletVersion string) bool {
	v, err := version.ParseGeneric(kubeletVersion)
	if err != nil || v.Major() != 1 {
		return false
	}
	return (v.Minor() == 29 && v.Patch() < 8) || (v.Minor() == 30 && v.Patch() < 4)
}
