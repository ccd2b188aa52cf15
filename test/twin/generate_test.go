package twin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	// shortGrace is for pods in which something outlasts the grace period. No other pod reaches longGrace.
	shortGrace = 5
	longGrace  = 60
)

// generate returns the plan of a seed. It draws an ordinary Job and then one twist. Twists are
// not mixed, since the native twin must have only one possible result.
func generate(seed uint64) plan {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	p := d.ordinary()
	twist := pick(d,
		noTwist, noTwist, noTwist,
		withRetry, withRetry, withFailedInit,
		withCrash, withCrash, withCrash,
		withLeaver, withLeaver, withLeaver,
		withDeletion, withDeletion, withDeletion,
		withTightMemory,
	)
	twist(d, &p)
	p.fitHooksToGate()
	p.fitGrace()
	return p
}

type dice struct{ *rand.Rand }

// pick chooses evenly, so a value that is listed twice is twice as likely.
func pick[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) milliseconds(values ...int) time.Duration {
	return time.Duration(pick(d, values...)) * time.Millisecond
}

func (d dice) pull() time.Duration {
	if d.oneIn(7) {
		return d.milliseconds(1000, 4000)
	}
	return 0
}

func (d dice) ordinary() plan {
	p := plan{
		restartPolicy: pick(d, corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure),
		linger:        pick(d, "", "0s", "0s", "3s"),
		memory:        pick(d, unlimited, unlimited, roomy),
		deletion:      notDeleted,
		byMain:        d.oneIn(5),
	}
	if d.oneIn(5) {
		p.inits = []task{{name: "init", postStart: noPostStart, preStop: noPreStop}}
	}
	for i := range pick(d, 1, 1, 1, 1, 2) {
		p.mains = append(p.mains, d.main(fmt.Sprint("work-", i)))
	}
	for i := range pick(d, 1, 1, 1, 1, 2, 2, 3) {
		p.sidecars = append(p.sidecars, d.sidecar(fmt.Sprint("sidecar-", i)))
	}
	p.mainsAt = d.IntN(len(p.sidecars) + 1)
	if p.restartPolicy == corev1.RestartPolicyNever && d.oneIn(3) {
		p.mains[d.IntN(len(p.mains))].exitCode = pick[int32](d, 1, 42, 137)
	}
	return p
}

func (d dice) main(name string) task {
	return task{
		name:          name,
		length:        d.milliseconds(0, 0, 0, 300, 1000, 3000),
		pull:          d.pull(),
		postStart:     pick(d, noPostStart, noPostStart, noPostStart, noPostStart, quickPostStart, endlessPostStart),
		preStop:       pick(d, noPreStop, noPreStop, quickPreStop),
		livenessProbe: d.oneIn(5),
	}
}

func (d dice) sidecar(name string) sidecar {
	return sidecar{
		name:           name,
		pull:           d.pull(),
		ending:         pick(d, drains, drains, drains, drains, drains, deaf),
		drain:          d.milliseconds(0, 0, 300, 2000),
		exitCode:       pick[int32](d, 0, 0, 1, 143),
		postStart:      pick(d, noPostStart, noPostStart, noPostStart, noPostStart, quickPostStart, slowPostStart),
		preStop:        pick(d, noPreStop, noPreStop, noPreStop, noPreStop, quickPreStop, quickPreStop, slowPreStop, failingPreStop, sleepPreStop, endlessPreStop),
		listensAfter:   d.milliseconds(0, 2000),
		startupProbe:   d.oneIn(5),
		readinessProbe: d.oneIn(6),
		livenessProbe:  d.oneIn(6),
	}
}

func noTwist(d dice, p *plan) {
	if p.workSucceeds() {
		d.spareBackoff(p, 0)
	}
}

func withRetry(d dice, p *plan) {
	p.letWorkSucceed()
	work := &p.mains[0]
	work.exitCode, work.failsOnce = 1, true
	switch {
	case p.restartPolicy == corev1.RestartPolicyOnFailure:
		d.spareBackoff(p, 1)
	case d.oneIn(2):
		work.restartsItself = true
	default:
		// The Job makes a second pod, which may fail too.
		p.backoffLimit, work.failsOnce = 1, d.oneIn(2)
	}
}

func withFailedInit(d dice, p *plan) {
	p.inits = []task{{name: "init", exitCode: 1, postStart: noPostStart, preStop: noPreStop}}
	if p.restartPolicy == corev1.RestartPolicyOnFailure {
		p.inits[0].failsOnce = true
		d.spareBackoff(p, 1)
	}
}

func withCrash(d dice, p *plan) {
	var restarts int32
	for _, s := range d.someSidecars(p) {
		s.ending = pick(d, crashesAtStart, crashesOnce, crashesOnce, crashLoops)
		s.ownExitCode = pick[int32](d, 1, 1, 137, 0)
		restarts++
	}
	if p.workSucceeds() {
		d.spareBackoff(p, restarts)
	}
}

func withLeaver(d dice, p *plan) {
	for _, s := range d.someSidecars(p) {
		s.ending = leaves
		s.ownExitCode = pick[int32](d, 0, 1)
		s.leavesAfter = d.milliseconds(0, 500, 1500, 3000, 5000)
	}
	// Most of them are to leave before the agent acts.
	p.linger = pick(d, "", "", p.linger)
	// Chance alone gives too few races for the phase to measure how often they are lost.
	if p.restartPolicy == corev1.RestartPolicyNever && d.oneIn(2) {
		racer := p.sidecars[slices.IndexFunc(p.sidecars, sidecar.leaves)]
		racer.ownExitCode = 1
		p.sidecars, p.mainsAt, p.linger = []sidecar{racer}, d.IntN(2), ""
		p.letWorkSucceed()
	}
}

func withDeletion(d dice, p *plan) {
	p.deletion = pick(d, whileWorking, whileWorking, afterWork, whileDraining, byBackoffLimit)
	if p.deletion == byBackoffLimit {
		p.restartPolicy, p.backoffLimit = corev1.RestartPolicyOnFailure, 1
		p.mains = p.mains[:1]
	}
	if p.deletion.killsWork() {
		for i := range p.mains {
			p.mains[i].exitCode = pick[int32](d, 0, 0, 143)
			p.mains[i].deaf = d.oneIn(5)
		}
	}
}

// withTightMemory leaves out whatever starts a process, for which there would be no room.
func withTightMemory(d dice, p *plan) {
	p.memory = tight
	p.mains = []task{{name: p.mains[0].name, exitCode: p.mains[0].exitCode, postStart: noPostStart, preStop: noPreStop}}
	s := p.sidecars[0]
	p.sidecars = []sidecar{{name: s.name, ending: s.ending, drain: s.drain, exitCode: s.exitCode, postStart: noPostStart, preStop: noPreStop}}
	p.mainsAt = d.IntN(2)
}

// someSidecars returns at least one.
func (d dice) someSidecars(p *plan) []*sidecar {
	var some []*sidecar
	first := d.IntN(len(p.sidecars))
	for i := range p.sidecars {
		if i == first || d.oneIn(3) {
			some = append(some, &p.sidecars[i])
		}
	}
	return some
}

// spareBackoff sets a backoffLimit that the planned restarts do not reach. Mostly one more would.
func (d dice) spareBackoff(p *plan, restarts int32) {
	if p.restartPolicy == corev1.RestartPolicyNever || restarts == 0 {
		p.backoffLimit = pick[int32](d, 0, 1, 1, 6)
		return
	}
	p.backoffLimit = pick(d, restarts+1, restarts+1, 6)
}

func (p plan) workSucceeds() bool {
	return !slices.ContainsFunc(p.mains, func(t task) bool { return t.exitCode != 0 })
}

func (p *plan) letWorkSucceed() {
	for i := range p.mains {
		p.mains[i].exitCode = 0
	}
}

// fitHooksToGate avoids a deadlock: inside a postStart hook the kubelet starts nothing else.
func (p *plan) fitHooksToGate() {
	for i, work := range p.mains {
		if p.gated() && work.postStart == endlessPostStart {
			p.mains[i].postStart = quickPostStart
		}
	}
}

// fitGrace keeps the wait for a container that will not stop short. The others may then have only
// the kubelet's minimum of two seconds left, so they must be quick.
func (p *plan) fitGrace() {
	p.graceSeconds = longGrace
	if !slices.ContainsFunc(p.mains, func(t task) bool { return t.deaf }) &&
		!slices.ContainsFunc(p.sidecars, func(s sidecar) bool { return s.ending == deaf || s.preStop == endlessPreStop }) {
		return
	}
	p.graceSeconds = shortGrace
	for i := range p.sidecars {
		p.sidecars[i].drain = min(p.sidecars[i].drain, 300*time.Millisecond)
	}
}
