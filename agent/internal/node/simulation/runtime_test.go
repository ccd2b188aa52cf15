package simulation

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
)

const image = "app:1"

var errAway = errors.New("connection refused")

// runtimeModel is one agent's connection to the runtime.
type runtimeModel struct {
	*world
	agent *agent
}

// call runs f on the world, unless the agent is dead or the runtime away.
func (r runtimeModel) call(f func() error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.agent.dead || r.has(runtimeDown) {
		return errAway
	}
	return f()
}

func (w *world) announce(p *pod) {
	for _, a := range w.agents {
		if a != nil && !a.dead && a.changed != nil && !w.has(eventsLost) {
			a.changed(p)
		}
	}
}

func (r runtimeModel) Watch(ctx context.Context, _ cri.Stream, listed func(cri.Report), changed func(types.UID)) {
	r.mu.Lock()
	r.agent.changed = func(p *pod) { changed(p.object.UID) }
	r.mu.Unlock()
	seen, wasEmpty := map[types.UID]int{}, false
	for ctx.Err() == nil {
		report := cri.Report{RuntimeName: "containerd", Stream: cri.StreamPoll}
		var differ []types.UID
		report.Err = r.call(func() error {
			// Another runtime on the socket means that the connection broke.
			if wasEmpty != r.has(emptyRuntime) {
				wasEmpty = !wasEmpty
				clear(seen)
				return errAway
			}
			r.agent.onEmpty = wasEmpty
			for _, p := range r.pods {
				if state := 100*len(p.containers) + len(p.running()); p.sandbox.ID != "" && !wasEmpty && seen[p.object.UID] != state {
					seen[p.object.UID], differ = state, append(differ, p.object.UID)
				}
			}
			return nil
		})
		listed(report)
		for _, uid := range differ {
			changed(uid)
		}
		time.Sleep(time.Second)
	}
}

func (r runtimeModel) byUID(uid types.UID) *pod {
	if p := r.podWithUID(uid); p != nil && !r.agent.onEmpty && p.sandbox.ID != "" {
		return p
	}
	return nil
}

func (r runtimeModel) byContainer(id reconcile.ContainerID) (*pod, *container) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.pods {
		if at := slices.IndexFunc(p.containers, func(c *container) bool { return c.ID == id }); at >= 0 {
			return p, p.containers[at]
		}
	}
	return nil, nil
}

func (r runtimeModel) Pod(_ context.Context, uid types.UID) (reconcile.RuntimePod, error) {
	state := reconcile.RuntimePod{Unreadable: reconcile.UnreadableRuntime}
	r.mu.Lock()
	readTime := r.readTime
	if !r.has(slowReads) && !r.alwaysSlow {
		readTime = 0
	}
	r.mu.Unlock()
	time.Sleep(readTime)
	err := r.call(func() error {
		state = reconcile.RuntimePod{}
		if p := r.byUID(uid); p != nil {
			sandbox := p.sandbox
			for _, c := range p.containers {
				sandbox.Containers = append(sandbox.Containers, c.Container)
			}
			state = reconcile.NewRuntimePod([]reconcile.Sandbox{sandbox})
		}
		return nil
	})
	return state, err
}

func (r runtimeModel) Recall(_ context.Context, uid types.UID) (recalled *corev1.Pod, err error) {
	err = r.call(func() error {
		if p := r.byUID(uid); p != nil {
			recalled = &corev1.Pod{Spec: corev1.PodSpec{TerminationGracePeriodSeconds: p.object.Spec.TerminationGracePeriodSeconds}}
			recalled.Namespace, recalled.Name, recalled.UID = p.object.Namespace, p.object.Name, uid
		}
		return nil
	})
	return recalled, err
}

// Place takes two steps, between which the agent may be killed.
func (r runtimeModel) Place(_ context.Context, request cri.StandInRequest) error {
	p, c := r.byContainer(request.Targets[0].ID)
	if c == nil {
		return cri.ErrPodChanged
	}
	if p.standInHangs {
		time.Sleep(2 * time.Minute)
		return context.DeadlineExceeded
	}
	err := r.call(func() error {
		r.require((p.kind == job || p.evictionInterrupted) && len(request.Targets) == 1 && c.Name == "proxy" && request.Sandbox == p.sandbox.ID, p, "a stand-in where none belongs")
		r.requireWorkDone(p)
		if c.StandIn {
			return nil
		}
		if p.newest(c.Name) != c {
			return cri.ErrPodChanged
		}
		c = r.startContainer(p, c.Name, run{})
		c.State, c.StandIn = reconcile.StateCreated, true
		r.acted(r.agent, p, "stand-in created")
		return nil
	})
	if err != nil {
		return err
	}
	return r.call(func() error {
		if c.State == reconcile.StateCreated {
			r.exit(p, c, 0)
			r.acted(r.agent, p, "stand-in run")
		}
		return nil
	})
}

func (r runtimeModel) RemoveStandIns(_ context.Context, ids []reconcile.ContainerID) error {
	return r.call(func() error {
		for _, p := range r.pods {
			p.containers = slices.DeleteFunc(p.containers, func(c *container) bool {
				if !slices.Contains(ids, c.ID) {
					return false
				}
				r.require(c.StandIn && c.State == reconcile.StateCreated, p, "the removal of more than a stand-in that was never started")
				r.tell(p.name() + ": agent: removed " + string(c.ID))
				return true
			})
		}
		return nil
	})
}

func (runtimeModel) RemoveHolders(context.Context, []reconcile.ContainerID) error {
	return errors.New("the model holds no name")
}

func (runtimeModel) KeepLog(context.Context, reconcile.ContainerID, reconcile.ContainerID) error {
	return nil
}

func (r runtimeModel) RunPreStop(ctx context.Context, _ *corev1.Pod, target reconcile.Target) error {
	p, c := r.byContainer(target.ID)
	err := r.call(func() error {
		r.requireMayStop(p, c)
		r.require(c.agentHooks+c.kubeletHooks == 0, p, "a second preStop hook")
		c.agentHooks, c.agentHookUntil = c.agentHooks+1, time.Now().Add(p.hookTime)
		r.acted(r.agent, p, "hook "+string(c.ID))
		return nil
	})
	if err == nil {
		time.Sleep(p.hookTime)
	}
	return errors.Join(err, ctx.Err())
}

func (r runtimeModel) Stop(_ context.Context, target reconcile.Target) error {
	p, c := r.byContainer(target.ID)
	a, deadline := r.agent, time.Now().Add(target.Grace())
	err := r.call(func() error {
		// After a hook, the decision was checked when that began.
		if !target.PreStop && c.State == reconcile.StateRunning {
			r.requireMayStop(p, c)
		}
		r.require(!time.Now().Before(c.agentHookUntil), p, "a signal during an agent's hook")
		r.require(target.Grace() >= max(p.grace(), 2*time.Second), p, "less than its grace period")
		r.require(!a.stopping[c] && a.stops[c] < 2, p, "one stop too many")
		if p.removed {
			r.requireWithinRate(a, p)
		}
		a.stops[c], a.stopping[c] = a.stops[c]+1, true
		r.signal(p, c)
		r.acted(a, p, "stop "+string(c.ID))
		return nil
	})
	for exited := false; err == nil && !exited; {
		time.Sleep(tick)
		err = r.call(func() error {
			if c.State == reconcile.StateRunning && !time.Now().Before(deadline) {
				r.exit(p, c, 137)
			}
			exited = c.State == reconcile.StateExited
			return nil
		})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.stopping[c] = false; err != nil {
		a.stopsCut[c]++
	}
	return err
}

func (r runtimeModel) StopSandbox(_ context.Context, id reconcile.SandboxID) error {
	return r.call(func() error {
		if p := r.byUID(types.UID(id)); p != nil {
			r.require(len(p.running()) == 0 && p.object.DeletionTimestamp != nil, p, "the sandbox of a live pod is stopped")
			p.sandbox.Ready = false
			r.acted(r.agent, p, "sandbox stopped")
		}
		return nil
	})
}
