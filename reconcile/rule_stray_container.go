package reconcile

import (
	"fmt"
	"slices"
	"time"
)

const (
	causePodGone                  Cause = "PodGone"
	causeRunningInPreviousSandbox Cause = "RunningInPreviousSandbox"
	causeDuplicateContainer       Cause = "DuplicateContainer"
)

var strayContainerCauses = []Cause{causePodGone, causeRunningInPreviousSandbox, causeDuplicateContainer}

func strayContainer(r *ruleRun) []evidence {
	if r.Gone {
		return outlivesPod(r)
	}
	if r.deleting() {
		return nil // whatever runs then has the grace period to stop
	}
	found := inPreviousSandbox(r)
	for _, c := range r.containers {
		found = append(found, secondCopy(r, c)...)
	}
	return found
}

func outlivesPod(r *ruleRun) []evidence {
	next := r.nextInStopOrder()
	if len(next) == 0 {
		return nil
	}
	return []evidence{{
		diagnosis: diagnosis{cause: causePodGone, containers: r.containersOfInstances(r.running()), instances: next},
		started:   r.clocks.track("gone", time.Time{}), allowance: seconds(r.grace()),
		remedy: r.stopRemedy(next, r.grace(), false),
	}}
}

func inPreviousSandbox(r *ruleRun) []evidence {
	strays := filter(r.running(), func(inst instance) bool { return !inst.inActiveSandbox && !r.containerOf(inst).hasStandIn() })
	if len(strays) == 0 {
		return nil
	}
	e := evidence{
		diagnosis: diagnosis{cause: causeRunningInPreviousSandbox, containers: r.containersOfInstances(strays), instances: strays},
		started:   r.clocks.track(fmt.Sprint("previous/", shortIDs(strays), "/", r.Runtime.Active != nil), time.Time{}),
		remedy:    r.stopRemedy(strays, r.specGrace(), false),
	}
	// When a sandbox dies, the kubelet terminates its containers before it makes a new one (SyncPod in
	// pkg/kubelet/kuberuntime/kuberuntime_manager.go).
	if r.Runtime.Active == nil {
		e.allowance = seconds(r.specGrace())
	}
	return []evidence{e}
}

func secondCopy(r *ruleRun, c container) []evidence {
	copies := c.runningCopies()
	if len(copies) < 2 || c.hasStandIn() {
		return nil
	}
	e := evidence{
		diagnosis: diagnosis{cause: causeDuplicateContainer, containers: []container{c}},
		started:   r.clocks.track(fmt.Sprint("copies/", shortIDs(copies), "/", c.apiID()), copies[0].StartedAt),
	}
	if !slices.ContainsFunc(copies, func(inst instance) bool { return inst.ID == c.apiID() && inst.State == StateRunning }) {
		e.withhold(obstacle{kind: copyToKeepUnknown})
		return []evidence{e}
	}
	e.instances = filter(copies, func(inst instance) bool { return inst.ID != c.apiID() })
	e.remedy = r.stopRemedy(e.instances, r.specGrace(), false)
	return []evidence{e}
}
