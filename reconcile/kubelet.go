package reconcile

import "time"

// leaseSampling is below the kubelet's 10 s between renewals (nodeLeaseRenewIntervalFraction in
// pkg/kubelet/kubelet.go), so that every one of them is seen.
const leaseSampling = 7 * time.Second

// restartAfterOutage moves the start of a wait to the kubelet's return, if it was away meanwhile:
// it then does its work from the beginning, hook and grace period included.
func (r *ruleRun) restartAfterOutage(started time.Time) time.Time {
	// Most waits are over before they are worth a request.
	if r.clocks.await(started.Add(settleTime)) {
		r.lookups.requestLease(leaseSampling)
	}
	// One look at the Lease cannot tell since when the kubelet has been up.
	if r.lookups.Lease == nil || r.clocks.fromTimestamps {
		return started
	}
	return latest(started, r.lookups.Lease.UpSince)
}

// awaitKubelet reports whether the kubelet has been alive since the moment. If not, there is no obstacle
// for as long as its next renewal of the Lease can still be expected.
func (r *ruleRun) awaitKubelet(moment time.Time) (renewed bool, silence obstacle) {
	switch lease := r.lookups.requestLease(leaseSampling); {
	case lease == nil:
		return false, obstacle{kind: leaseUnread, detail: r.lookups.Failed.Lease}
	case lease.Overdue:
		return false, obstacle{kind: kubeletDown}
	case lease.RenewedAt.Before(moment):
		r.lookups.requestLease(time.Second)
		return false, obstacle{}
	}
	return true, obstacle{}
}
