package reconcile

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// podView is one decision in the making: the input, the model built from it, and the output so far.
type podView struct {
	Input
	wishes wishes
	// members holds the init containers, then the regular ones, then the ephemeral ones.
	members []member
	// instances holds those of every sandbox, newest first.
	instances []instance
	// workKill and lingering are what SidecarsOutliveWork learns for the WorkCompleted condition.
	workKill  workKill
	lingering bool
	// standInsWanted names the sidecars for which it has planned a stand-in.
	standInsWanted []string
	out            Decision
}

// member is a container of the pod's spec.
type member struct {
	*corev1.Container
	role Role
	// exitCounts says that a declared sidecar's exit code is part of the pod's outcome.
	exitCounts bool
	// status is the zero value if the API has none.
	status corev1.ContainerStatus
	// instances holds those that the kubelet made, newest first, behind the newest of standIns.
	instances []instance
	// standIns holds podmedic's instances that are newer than all of the kubelet's, newest first.
	standIns []instance
}

type instance struct {
	Container
	inActive bool
}

func newPodView(in Input) *podView {
	p := &podView{Input: in, wishes: readWishes(in.Pod, in.Policy.Sidecars)}
	for _, sandbox := range in.Runtime.Sandboxes() {
		active := in.Runtime.Active != nil && sandbox.ID == in.Runtime.Active.ID
		first := len(p.instances)
		for _, c := range sandbox.Containers {
			p.instances = append(p.instances, instance{c, active})
		}
		slices.SortFunc(p.instances[first:], func(a, b instance) int {
			return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.ID, b.ID))
		})
	}
	statuses := allStatuses(in.Pod)
	p.members = membersOf(in.Pod, p.wishes)
	for i := range p.members {
		m := &p.members[i]
		if at := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == m.Name }); at >= 0 {
			m.status = statuses[at]
		}
		m.setInstances(filter(p.instances, func(c instance) bool { return c.Name == m.Name }))
	}
	return p
}

func (m *member) setInstances(all []instance) {
	kubelets := filter(all, func(c instance) bool { return !c.StandIn })
	// Attempts order the kubelet's instances even if the clock was stepped between them.
	slices.SortStableFunc(kubelets, func(a, b instance) int { return cmp.Compare(b.Attempt, a.Attempt) })
	// The kubelet itself goes by creation time alone, and so ignores a stand-in made after a step back.
	m.standIns = filter(all, func(c instance) bool {
		return c.StandIn && !slices.ContainsFunc(kubelets, func(other instance) bool { return !other.CreatedAt.Before(c.CreatedAt) })
	})
	m.instances = slices.Concat(m.standIns[:min(len(m.standIns), 1)], kubelets)
}

// MayRun is false for the zero instance, which stands for none.
func (c instance) MayRun() bool { return c.ID != "" && c.Container.MayRun() }

func (c instance) succeeded() bool { return c.State == StateExited && c.ExitCode == 0 }

func (p *podView) withRole(roles ...Role) []member {
	return filter(p.members, func(m member) bool { return slices.Contains(roles, m.role) })
}

func (p *podView) memberOf(c instance) member { return p.memberNamed(c.Name) }

// memberNamed returns an empty container if the spec has none of that name.
func (p *podView) memberNamed(name string) member {
	if at := slices.IndexFunc(p.members, func(m member) bool { return m.Name == name }); at >= 0 {
		return p.members[at]
	}
	return member{Container: &corev1.Container{Name: name}}
}

func (p *podView) running() []instance { return filter(p.instances, instance.MayRun) }

func (p *podView) hasStandIn() bool {
	return slices.ContainsFunc(p.members, member.hasStandIn)
}

func (p *podView) deleting() bool { return p.Pod.DeletionTimestamp != nil }

func (p *podView) terminal() bool {
	return p.Pod.Status.Phase == corev1.PodSucceeded || p.Pod.Status.Phase == corev1.PodFailed
}

// condition returns the pod's condition of that type, or the zero value.
func (p *podView) condition(conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, c := range p.Pod.Status.Conditions {
		if c.Type == conditionType {
			return c
		}
	}
	return corev1.PodCondition{}
}

func (p *podView) conditionTrue(conditionType corev1.PodConditionType) bool {
	return p.condition(conditionType).Status == corev1.ConditionTrue
}

// lastExit is when a container of the pod last exited, by the runtime's timestamps.
func (p *podView) lastExit() time.Time {
	var last time.Time
	for _, c := range p.instances {
		last = latest(last, c.FinishedAt)
	}
	return last
}

// newest returns the container's newest instance in any sandbox. Its State is empty if there is none.
func (m member) newest() instance {
	if len(m.instances) == 0 {
		return instance{}
	}
	return m.instances[0]
}

// newestReal is newest without the stand-ins.
func (m member) newestReal() instance {
	for _, c := range m.instances {
		if !c.StandIn {
			return c
		}
	}
	return instance{}
}

func (m member) runs() bool { return slices.ContainsFunc(m.instances, instance.MayRun) }

func (m member) inActive() bool {
	return slices.ContainsFunc(m.instances, func(c instance) bool { return c.inActive })
}

func (m member) hasStandIn() bool { return len(m.standIns) > 0 || m.handedOver() }

func (m member) hasKillingProbe() bool { return m.LivenessProbe != nil || m.StartupProbe != nil }

func (m member) hasPreStop() bool { return m.Lifecycle != nil && m.Lifecycle.PreStop != nil }

func (m member) hasPostStart() bool { return m.Lifecycle != nil && m.Lifecycle.PostStart != nil }

// apiID is the instance that the API's status describes.
func (m member) apiID() ContainerID {
	return StatusID(m.status)
}

func (m member) apiShowsExit() bool {
	return m.apiID() == m.newest().ID && m.status.State.Terminated != nil
}

// apiHasSeen reports whether the API's status shows that c, or a later instance, has started.
func (m member) apiHasSeen(c instance) bool {
	for _, other := range m.instances {
		if other.ID == c.ID {
			return c.ID == m.apiID() && m.status.State.Waiting == nil
		}
		if other.ID == m.apiID() {
			return true
		}
	}
	return false
}

// inPostStart returns the instance in whose postStart hook the kubelet is. The kubelet does nothing
// else for a pod during that hook: it writes no status, starts no container and sends no signal.
func (p *podView) inPostStart() (instance, bool) {
	// A stand-in is not the kubelet's work, so it does not show that the kubelet has moved on.
	at := slices.IndexFunc(p.instances, func(c instance) bool { return !c.StandIn })
	if at < 0 {
		return instance{}, false
	}
	c := p.instances[at]
	m := p.memberOf(c)
	if c.State != StateRunning || !m.hasPostStart() || m.apiHasSeen(c) || m.hasStandIn() {
		return instance{}, false
	}
	return c, true
}

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
