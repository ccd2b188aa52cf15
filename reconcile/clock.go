package reconcile

import "time"

// since returns when the thing that key names was first seen. A clock that a decision does not ask
// for is dropped, so the thing must hold without a break. The timestamp is when the API or the
// runtime says that it began, or zero; it is used only under Input.FromTimestamps.
func (p *podView) since(key string, timestamp time.Time) time.Time {
	seen, ok := p.History.Clocks[key]
	if !ok {
		seen = p.Now
		if p.FromTimestamps {
			seen = p.estimate(timestamp)
		}
	}
	if p.out.Clocks == nil {
		p.out.Clocks = Clocks{}
	}
	p.out.Clocks[key] = seen
	return seen
}

func (p *podView) estimate(timestamp time.Time) time.Time {
	if timestamp.IsZero() || timestamp.After(p.Now) {
		return p.Now
	}
	return timestamp
}

// reached reports whether the moment has come, and asks to be woken then if it has not.
func (p *podView) reached(moment time.Time) bool {
	if !moment.After(p.Now) {
		return true
	}
	if p.out.WakeAt.IsZero() || moment.Before(p.out.WakeAt) {
		p.out.WakeAt = moment
	}
	return false
}

// need asks for a lookup that is at most maxAge old, now and again when that time is up.
func (p *podView) need(lookup *time.Duration, maxAge time.Duration) {
	if *lookup == 0 || maxAge < *lookup {
		*lookup = maxAge
	}
	p.reached(p.Now.Add(maxAge))
}

// worthLookup reports whether a suspicion has lasted long enough to spend a request on it.
func (p *podView) worthLookup(rule Rule, from time.Time) bool {
	return p.FromTimestamps || p.alreadyReported(rule) || p.reached(from)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// seconds converts a number from a pod's spec, which may be large enough to overflow a Duration.
func seconds(n int64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(n, century)) * time.Second
}
