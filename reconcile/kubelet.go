package reconcile

import "time"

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
