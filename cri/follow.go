package cri

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

const (
	maxFollowers = 64
	// followFor is how long CRI gets to show what was announced. It takes about 150 ms.
	followFor = 3 * time.Second
)

// followers wait for CRI to show what events have announced, and then name the pod.
type followers struct {
	ctx        context.Context
	client     *Client
	background *sync.WaitGroup
	changed    func(types.UID)
	slots      *semaphore.Weighted
	// overflow asks for a list, because an event could not be followed.
	overflow chan struct{}
}

func newFollowers(ctx context.Context, client *Client, background *sync.WaitGroup, changed func(types.UID)) *followers {
	return &followers{ctx, client, background, changed, semaphore.NewWeighted(maxFollowers), make(chan struct{}, 1)}
}

func (f *followers) follow(a announcement) {
	if a.id == "" {
		return
	}
	if !f.slots.TryAcquire(1) {
		select {
		case f.overflow <- struct{}{}:
		default:
		}
		return
	}
	f.background.Go(func() {
		defer f.slots.Release(1)
		var uid types.UID
		await(f.ctx, followFor, func(ctx context.Context) bool {
			found, shown := f.client.shows(ctx, a)
			if a.exit && !shown {
				f.client.index.announceExit(a.id, a.exitCode)
			}
			// An exit can decide the pod's outcome at the kubelet's next look. Until CRI shows it,
			// there is a head start.
			if uid == "" && found != "" && !shown && a.exit {
				f.changed(found)
			}
			uid = cmp.Or(found, uid)
			return shown
		})
		if uid != "" {
			f.changed(uid)
		}
	})
}

// shows reports whether CRI has caught up with the announcement, and names the pod if it can.
func (c *Client) shows(ctx context.Context, a announcement) (types.UID, bool) {
	s, err := c.containerStatus(ctx, a.id)
	if !notFound(err) {
		exited := s.GetState() == runtimeapi.ContainerState_CONTAINER_EXITED
		return types.UID(s.GetLabels()[labelPodUID]), exited || (!a.exit && s.GetState() == runtimeapi.ContainerState_CONTAINER_RUNNING)
	}
	// A sandbox's start is of no interest until a container starts in it.
	if !a.exit {
		return "", true
	}
	sandboxes, err := c.listSandboxes(ctx, &runtimeapi.PodSandboxFilter{Id: string(a.id)})
	if len(sandboxes) == 0 {
		return "", err == nil
	}
	return types.UID(sandboxes[0].GetMetadata().GetUid()), sandboxes[0].GetState() != runtimeapi.PodSandboxState_SANDBOX_READY
}

// await asks until done says yes or the time is up, at first often and then less so.
func await(ctx context.Context, limit time.Duration, done func(context.Context) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	pauses := wait.Backoff{Duration: 10 * time.Millisecond, Factor: 1.1, Steps: math.MaxInt}.DelayFunc()
	return pauses.Until(ctx, true, true, func(ctx context.Context) (bool, error) { return done(ctx), nil }) == nil
}
