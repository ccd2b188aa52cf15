package cri

import (
	"maps"
	"sync"
	"time"

	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

const (
	exitCodeKilled = 137
	// diedTogether is the most by which the runtime dates a container's exit after that of an exec in it.
	diedTogether = 100 * time.Millisecond
)

// firstExecs remembers how the first exec ended in each container whose start the event stream has shown.
// If the container has an exec as its postStart hook, that is the one.
type firstExecs struct {
	mu         sync.Mutex
	containers map[reconcile.ContainerID]firstExec
}

type firstExec struct {
	seenAt time.Time
	// exitedAt is zero until the exec has ended.
	exitedAt time.Time
	exitCode uint32
}

// reset is for a new stream, before which any exec may have gone unseen.
func (f *firstExecs) reset() {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.containers, func(_ reconcile.ContainerID, exec firstExec) bool { return exec.exitedAt.IsZero() })
}

func (f *firstExecs) containerStarted(id reconcile.ContainerID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.containers == nil {
		f.containers = map[reconcile.ContainerID]firstExec{}
	}
	f.containers[id] = firstExec{seenAt: time.Now()}
}

// outOfMemory forgets a container in which an exec may have been killed for another reason.
func (f *firstExecs) outOfMemory(id reconcile.ContainerID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.containers, id)
}

func (f *firstExecs) execExited(id reconcile.ContainerID, exitCode uint32, at time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if exec, known := f.containers[id]; known && exec.exitedAt.IsZero() {
		f.containers[id] = firstExec{exec.seenAt, at, exitCode}
	}
}

// keepOnly forgets the containers that a list, begun at that time, should have had and did not.
func (f *firstExecs) keepOnly(listed []*runtimeapi.Container, listBegan time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.containers) == 0 {
		return
	}
	kept := map[reconcile.ContainerID]firstExec{}
	for _, c := range listed {
		if exec, known := f.containers[reconcile.ContainerID(c.GetId())]; known {
			kept[reconcile.ContainerID(c.GetId())] = exec
		}
	}
	for id, exec := range f.containers {
		if exec.seenAt.After(listBegan) {
			kept[id] = exec
		}
	}
	f.containers = kept
}

// diedWith reports whether the kernel killed the first exec because the container's own process had exited.
func (f *firstExecs) diedWith(c reconcile.Container) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	exec := f.containers[c.ID]
	return c.State == reconcile.StateExited && exec.exitCode == exitCodeKilled && c.FinishedAt.Sub(exec.exitedAt).Abs() < diedTogether
}
