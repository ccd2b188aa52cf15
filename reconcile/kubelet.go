package reconcile

import (
	"slices"
	"strings"
	"time"
)

// leaseSampling is below the kubelet's 10 s between renewals, so that every one of them is seen.
const leaseSampling = 7 * time.Second

const kubeletSilent = "The kubelet has stopped renewing the node's Lease. podmedic leaves the pod to it, and waits until it is back."

// restartAfterOutage moves the start of a wait to the kubelet's return, if it was away meanwhile:
// it then does its work from the beginning, hook and grace period included.
func (p *podView) restartAfterOutage(started time.Time) time.Time {
	// Most waits are over before they are worth a request.
	if p.reached(started.Add(settleTime)) {
		p.need(&p.out.Needs.Lease, leaseSampling)
	}
	// One look at the Lease cannot tell since when the kubelet has been up.
	if p.Lookups.Lease == nil || p.FromTimestamps {
		return started
	}
	return latest(started, p.Lookups.Lease.UpSince)
}

// kubeletRenewedSince reports whether the kubelet has been alive since the moment. If not, silence
// is empty for as long as the next renewal can still be expected.
func (p *podView) kubeletRenewedSince(moment time.Time) (renewed bool, silence string) {
	p.need(&p.out.Needs.Lease, leaseSampling)
	switch lease := p.Lookups.Lease; {
	case lease == nil:
		return false, "podmedic is not acting, because it has not read the node's Lease: " + quote(p.Lookups.Error) + "."
	case lease.Overdue:
		return false, kubeletSilent
	case lease.RenewedAt.Before(moment):
		p.need(&p.out.Needs.Lease, time.Second)
		return false, ""
	}
	return true, ""
}

// kubeletEvents returns the kubelet's Events about the pod, if they have been read. Listing Events is
// costly for the API server, so the longer a matter has lasted, the less often they are read again.
func (p *podView) kubeletEvents(since time.Time) ([]KubeletEvent, bool) {
	p.need(&p.out.Needs.Events, min(max(p.Now.Sub(since)/2, 30*time.Second), 10*time.Minute))
	if p.Lookups.Events == nil {
		return nil, false
	}
	return p.Lookups.Events.Items, true
}

// killOf returns the Event with which the kubelet began to kill the container's newest instance.
func killOf(events []KubeletEvent, m member) (KubeletEvent, bool) {
	c := m.newest()
	return lastEvent(events, func(e KubeletEvent) bool {
		// An Event's time is rounded down. In the instance's first second, it is the previous instance's
		// kill that made room for this one, unless a postStart hook failed at once.
		atOnce := e.Message == "FailedPostStartHook" && e.LastSeen.Equal(c.StartedAt.Truncate(time.Second))
		return e.Reason == "Killing" && e.Container == m.Name && (c.Attempt == 0 || atOnce || e.LastSeen.After(c.StartedAt))
	})
}

// stopsAll tells a kill of all the pod's containers from one for a probe, a hook or a change.
func (e KubeletEvent) stopsAll() bool { return strings.HasPrefix(e.Message, "Stopping container") }

// pulling reports whether the kubelet is pulling an image, during which it does nothing else for the pod.
func (p *podView) pulling(events []KubeletEvent) bool {
	return slices.ContainsFunc(p.members, func(m member) bool {
		last, _ := lastEvent(events, func(e KubeletEvent) bool {
			return e.Container == m.Name && (e.Reason == "Pulling" || e.Reason == "Pulled" || e.Reason == "Failed")
		})
		return last.Reason == "Pulling" && !slices.ContainsFunc(m.instances, func(c instance) bool {
			return !c.StandIn && c.CreatedAt.After(last.LastSeen)
		})
	})
}

// excusedByPull looks for a pull once the evidence is due.
func (p *podView) excusedByPull(rule RuleInfo, e evidence) bool {
	if !p.worthLookup(rule.Rule, e.from().Add(rule.After)) {
		return false
	}
	events, _ := p.kubeletEvents(e.from())
	return p.pulling(events)
}

func lastEvent(events []KubeletEvent, match func(KubeletEvent) bool) (KubeletEvent, bool) {
	for _, e := range slices.Backward(events) {
		if match(e) {
			return e, true
		}
	}
	return KubeletEvent{}, false
}
