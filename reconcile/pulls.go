package reconcile

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// While the kubelet pulls an image it does nothing else for the pod, and only an Event tells of that.

// pulling reports whether the Events show a pull that has not ended.
func (p *podView) pulling(events []KubeletEvent) bool {
	// The Events of an image volume name no container. Volumes are pulled before any container is made.
	volumes := member{Container: &corev1.Container{}, instances: p.instances}
	return slices.ContainsFunc(append(slices.Clip(p.members), volumes), func(m member) bool {
		last := lastPullEvent(events, m)
		return last.Reason == "Pulling" && !slices.ContainsFunc(m.instances, func(c instance) bool {
			return !c.StandIn && c.CreatedAt.After(last.LastSeen)
		})
	})
}

func lastPullEvent(events []KubeletEvent, m member) KubeletEvent {
	last, _ := lastEvent(events, func(e KubeletEvent) bool {
		return e.Container == m.Name && (e.Reason == "Pulling" || e.Reason == "Pulled" || e.Reason == "Failed")
	})
	return last
}

// pullRuledOut reports whether something shows that no pull is running. That no Event tells of one is
// not enough: the kubelet rations its Events, and they expire.
func (p *podView) pullRuledOut(events []KubeletEvent) bool {
	due := slices.Concat(p.toStart(), filter(p.withRole(RoleEphemeral), func(m member) bool { return len(m.instances) == 0 }))
	if p.Runtime.Active == nil || len(due) == 0 {
		return true
	}
	pastItsPull := func(m member) bool {
		c, last := m.newestReal(), lastPullEvent(events, m)
		forThisTurn := !last.LastSeen.Before(p.Runtime.Active.CreatedAt.Truncate(time.Second)) && (c.State == "" || last.LastSeen.After(c.FinishedAt))
		return c.State == StateCreated || (last.Reason == "Pulled" && forThisTurn)
	}
	return slices.ContainsFunc(due, pastItsPull) || (!slices.ContainsFunc(due, p.mayNeedPull) && !p.volumeMayNeedPull())
}

func (p *podView) mayNeedPull(m member) bool {
	inUse := slices.ContainsFunc(p.members, func(other member) bool {
		return other.Image == m.Image && other.newestReal().State != "" && !p.specChanged(other)
	})
	return mayPull(m.ImagePullPolicy, inUse)
}

func (p *podView) volumeMayNeedPull() bool {
	inUse := slices.ContainsFunc(p.instances, func(c instance) bool { return !c.StandIn })
	return slices.ContainsFunc(p.Pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Image != nil && mayPull(v.Image.PullPolicy, inUse) })
}

func mayPull(policy corev1.PullPolicy, present bool) bool {
	return policy != corev1.PullNever && (policy != corev1.PullIfNotPresent || !present)
}

// excusedByPull looks for a pull once the evidence is due.
func (p *podView) excusedByPull(rule RuleInfo, e evidence) bool {
	if !p.worthLookup(rule.Rule, e.from().Add(rule.After)) {
		return false
	}
	events, _ := p.kubeletEvents(e.from())
	return p.pulling(events)
}
