package twin

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/test/internal/workload"
)

// An allowance is a difference that podmedic cannot remove. Each is in the manual under its name.
type allowance struct {
	name string
	// applies reports whether the pair was in the situation at all, which gives the tally its rates.
	applies func(pair) bool
	covers  func(pair, difference) bool
}

var allowances = []allowance{
	{"StartOrder", func(pair) bool { return true }, func(_ pair, d difference) bool { return d.fact == startedInOrder }},
	{"StopOrder", stopsSeveral, func(_ pair, d difference) bool { return d.fact == stoppedInOrder }},
	{"NotRestarted", func(p pair) bool { return slices.ContainsFunc(p.sidecars, p.staysDown) }, livedOnce},
	{"LeavesByItself", func(p pair) bool { return slices.ContainsFunc(p.sidecars, sidecar.leaves) }, leftBeforeItWasStopped},
	{"DeletedBeforeStandIn", deletedBeforeStandIn, func(p pair, d difference) bool { return failedInstead(p, d) && showsSidecarsOwnFailure(p) }},
	{"FailsWithTheWork", failsWithTheWork, lostTheRace},
	{"FailsDuringLinger", failsDuringLinger, lostTheRace},
	{"RestartedAfterTheWork", func(p pair) bool { return slices.ContainsFunc(p.sidecars, p.failsAfterTheWork) }, restartedAfterTheWork},
	{"BackOffEndsFirst", func(p pair) bool { return slices.ContainsFunc(p.sidecars, p.backsOffUncovered) }, restartedFromBackOff},
	{"EndsInPostStart", endsInPostStart, reportedInstead},
}

// allowanceFor returns the name of the allowance that covers the difference.
func (p pair) allowanceFor(d difference) (name string, allowed bool) {
	for _, a := range allowances {
		if a.applies(p) && a.covers(p, d) {
			return a.name, true
		}
	}
	return "", false
}

func stopsSeveral(p pair) bool { return len(p.sidecars) > 1 || p.deletion.killsWork() }

// staysDown holds for a sidecar that exits before the work, and that the pod's restart policy does not restart.
func (p plan) staysDown(s sidecar) bool { return s.crashes() && !p.restartsSidecar(declared, s) }

// livedOnce allows such a sidecar exactly one run, with its log kept.
func livedOnce(p pair, d difference) bool {
	s, _ := p.sidecarNamed(d.container)
	if !p.staysDown(s) {
		return false
	}
	c := p.declared.pods[d.pod].containers[s.name]
	switch d.fact {
	case restartCount:
		return c.restartCount == 0
	case life:
		return slices.Equal(c.life(), []workload.Note{workload.Start, crashed})
	case postStarts:
		return slices.Equal(c.notes(ofPostStart), []workload.Note{workload.PostStart, postStartDone})
	case lastLogLine:
		return c.lastLogLine == string(crashed)
	default:
		return false
	}
}

// leftBeforeItWasStopped allows a sidecar that left by itself to lack the end of what its twin got.
// It must still have started once, and its log must end with its last words.
func leftBeforeItWasStopped(p pair, d difference) bool {
	if s, _ := p.sidecarNamed(d.container); !s.leaves() {
		return false
	}
	ofDeclared, ofNative := p.declared.pods[d.pod].containers[d.container], p.native.pods[d.pod].containers[d.container]
	if !cutShort(ofDeclared.life(), ofNative.life()) && !cutShort(ofNative.life(), ofDeclared.life()) {
		return false
	}
	printed := ofDeclared.notes(func(word workload.Note) bool { return word == left || word == workload.Drained })
	return d.fact == life || d.fact == lastLogLine && len(printed) == 1 && ofDeclared.lastLogLine == string(printed[0])
}

// cutShort reports whether a life is the beginning of another, and then the sidecar left.
func cutShort(short, long []workload.Note) bool {
	isLeft := func(word workload.Note) bool { return word == left }
	if !slices.ContainsFunc(short, isLeft) {
		return false
	}
	// A hook can make a note in the instant between the sidecar's last words and its exit.
	short, long = slices.DeleteFunc(short, isLeft), slices.DeleteFunc(long, isLeft)
	return len(short) <= len(long) && slices.Equal(short, long[:len(short)]) && !repeats(long)
}

func repeats(words []workload.Note) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(words)))) < len(words)
}

func deletedBeforeStandIn(p pair) bool { return p.deletion.killsWork() || p.deletion == afterWork }

// showsSidecarsOwnFailure tells the exit code of a real sidecar from that of a stand-in.
func showsSidecarsOwnFailure(p pair) bool {
	return slices.ContainsFunc(p.sidecars, func(s sidecar) bool {
		own := s.exitCode
		if s.ending == deaf {
			own = 137
		}
		return own != 0 && p.declared.pods[0].containers[s.name].exitCode == own
	})
}

// failedInstead allows a success to become a failure, and never the reverse.
func failedInstead(p pair, d difference) bool {
	if d.fact != phase && d.fact != jobResult || len(p.declared.pods) != 1 || len(p.native.pods) != 1 {
		return false
	}
	return slices.Equal(p.declared.pods[0].phases, []corev1.PodPhase{corev1.PodFailed}) && p.declared.result == batchv1.JobFailed &&
		slices.Equal(p.native.pods[0].phases, []corev1.PodPhase{corev1.PodSucceeded})
}

// lostTheRace also allows a pod that has so failed to lack the log of a sidecar that failed it.
func lostTheRace(p pair, d difference) bool {
	s, _ := p.sidecarNamed(d.container)
	if logIsGone(d) && s.ownExitCode != 0 && p.declared.pods[d.pod].containers[s.name].exitCode == s.ownExitCode {
		d.fact = phase
	}
	return failedInstead(p, d)
}

// logIsGone tells the kubelet's or the API's refusal, which has many wordings, from a sidecar's lines, which are single words.
func logIsGone(d difference) bool {
	return d.fact == lastLogLine && strings.Contains(d.declared, " ")
}

func failsWithTheWork(p pair) bool {
	failed, ok := lastSidecarFailed(p)
	return ok && failed.Before(p.declared.pods[0].workExitShown)
}

func failsDuringLinger(p pair) bool {
	failed, ok := lastSidecarFailed(p)
	return ok && !failed.Before(p.declared.pods[0].workExitShown)
}

// lastSidecarFailed returns when a sidecar left with an error under Never, if the work succeeded
// and no other sidecar held the pod for long enough to place a stand-in.
func lastSidecarFailed(p pair) (failed time.Time, ok bool) {
	const timeToPlace = 2 * time.Second
	if p.restartPolicy != corev1.RestartPolicyNever || !p.workSucceeds() || len(p.declared.pods) == 0 {
		return time.Time{}, false
	}
	pod := p.declared.pods[0]
	var lastGone time.Time
	for _, s := range p.sidecars {
		gone := pod.containers[s.name].noted(left)
		if gone.IsZero() {
			return time.Time{}, false
		}
		lastGone = later(lastGone, gone)
		if s.ownExitCode != 0 {
			failed = later(failed, gone)
		}
	}
	return failed, !failed.IsZero() && lastGone.Sub(later(failed, pod.workExitShown)) < timeToPlace
}

// failsAfterTheWork holds for a sidecar that left with an error under OnFailure.
func (p pair) failsAfterTheWork(s sidecar) bool {
	return p.restartPolicy == corev1.RestartPolicyOnFailure && s.leaves() && s.ownExitCode != 0 && len(p.declared.pods) > 0 &&
		!p.declared.pods[0].containers[s.name].noted(left).IsZero()
}

func restartedAfterTheWork(p pair, d difference) bool {
	return followsFromRestart(p, d, func(s sidecar, c containerOutcome) bool {
		// On CRI-O a stand-in can be made beside the kubelet's restart, and then hides it from the count.
		return p.failsAfterTheWork(s) && (c.restartCount > 0 || p.onCRIO) && len(c.starts()) > 1
	})
}

// backsOffUncovered holds for a sidecar that waits for a restart when the work ends, on a runtime that has no covers.
func (p pair) backsOffUncovered(s sidecar) bool {
	return p.onCRIO && s.ending == crashLoops && p.restartsSidecar(declared, s) && len(p.declared.pods) > 0
}

// restartedFromBackOff allows such a sidecar a third start, after the work, and no fourth.
func restartedFromBackOff(p pair, d difference) bool {
	return followsFromRestart(p, d, func(s sidecar, c containerOutcome) bool {
		starts := c.starts()
		return p.backsOffUncovered(s) && len(starts) == 3 && all(p.mains, func(t task) bool {
			return starts[2].After(p.declared.pods[0].containers[t.name].noted(finished))
		})
	})
}

// followsFromRestart allows a sidecar that was restarted its further run, and the Job the failure that this costs it
// at its backoffLimit. The Job then deletes the pod, and with it the logs.
func followsFromRestart(p pair, d difference, wasRestarted func(sidecar, containerOutcome) bool) bool {
	var restarts int32
	restarted := map[string]bool{}
	for _, s := range p.sidecars {
		c := p.declared.pods[0].containers[s.name]
		restarts += c.restartCount
		restarted[s.name] = wasRestarted(s, c)
	}
	if restarted[d.container] {
		return true
	}
	for _, t := range p.mains {
		restarts += p.declared.pods[0].containers[t.name].restartCount
	}
	limitReached := slices.ContainsFunc(p.sidecars, func(s sidecar) bool { return restarted[s.name] }) && restarts >= p.backoffLimit
	return limitReached && p.declared.result == batchv1.JobFailed && (d.fact == jobResult || d.fact == phase || logIsGone(d))
}

func endsInPostStart(p pair) bool {
	return slices.ContainsFunc(p.mains, func(t task) bool { return t.postStart == endlessPostStart })
}

// reportedInstead allows a pod that says why it was left to have no outcome, and sidecars that were not stopped.
func reportedInstead(p pair, d difference) bool {
	if len(p.declared.pods) == 0 {
		return false
	}
	last := len(p.declared.pods) - 1
	if pod := p.declared.pods[last]; !pod.workInDoubt || len(pod.phases) > 0 {
		return false
	}
	_, ofSidecar := p.sidecarNamed(d.container)
	return d.fact == jobResult || d.pod == last && (d.fact == phase || ofSidecar && (d.fact == life || d.fact == lastLogLine))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
