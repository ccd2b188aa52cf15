package cri

import (
	"context"
	"math"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	// pollEvery is the kubelet's own period. With a stream, a list only makes up for lost events.
	pollEvery   = time.Second
	relistEvery = 10 * time.Second
	// A stream that breaks is subscribed to again after a pause that doubles between these two.
	minResubscribe = time.Second
	maxResubscribe = time.Minute
)

// Report is the outcome of one of Watch's lists.
type Report struct {
	RuntimeName string
	// Err says why the list failed.
	Err error
	// Stream is the one in use: StreamPoll while no other is open.
	Stream Stream
	// StreamErr says why a stream has ended since the last report, if one has.
	StreamErr error
}

// Watch follows the runtime until ctx ends: events give the speed, and lists the truth. It calls
// listed after every list, and changed for every pod whose state may have changed. Neither may block.
func (c *Client) Watch(ctx context.Context, mode Stream, listed func(Report), changed func(types.UID)) {
	var background sync.WaitGroup
	defer background.Wait()
	followers := newFollowers(ctx, c, &background, changed)
	stream := subscription{ended: make(chan error, 1)}
	for {
		listing, pods, err := c.relist(ctx)
		if ctx.Err() != nil {
			return
		}
		next := pollEvery
		if stream.open != "" && err == nil {
			next = relistEvery
		}
		if wanted := mode.resolve(listing.RuntimeName); err == nil && wanted != StreamPoll && stream.due() {
			// The next list comes soon, for what happens before the subscription is in place.
			stream.open, stream.openedAt = wanted, time.Now()
			background.Go(func() { stream.ended <- c.subscribe(ctx, wanted, followers.follow) })
		}
		listed(Report{RuntimeName: listing.RuntimeName, Err: err, Stream: stream.inUse(), StreamErr: stream.err})
		stream.err = nil
		for _, uid := range pods {
			changed(uid)
		}

		select {
		case <-ctx.Done():
			return
		case err := <-stream.ended:
			stream.end(err)
		case <-followers.overflow:
			_ = sleep(ctx, pollEvery) // so that a flood of events cannot become a flood of lists
		case <-time.After(next):
		}
	}
}

// resolve turns StreamAuto into a stream. It never picks CRI's own: some runtimes hand each event to
// one subscriber only, which would rob the kubelet, and others stall the node behind a frozen one.
func (s Stream) resolve(runtimeName string) Stream {
	switch {
	case s != StreamAuto && s != "":
		return s
	case runtimeName == "containerd":
		return StreamContainerd
	}
	return StreamPoll
}

// subscription is the state of Watch's event stream.
type subscription struct {
	open     Stream
	openedAt time.Time
	ended    chan error
	err      error
	backOff  wait.DelayFunc
	retryAt  time.Time
}

func (s *subscription) due() bool { return s.open == "" && !time.Now().Before(s.retryAt) }

// inUse does not count a stream until it has outlived the list that opened it: one that the runtime
// lacks ends at once.
func (s *subscription) inUse() Stream {
	if s.open == "" || time.Since(s.openedAt) < pollEvery {
		return StreamPoll
	}
	return s.open
}

func (s *subscription) end(err error) {
	if s.backOff == nil || time.Since(s.openedAt) > relistEvery {
		s.backOff = wait.Backoff{Duration: minResubscribe, Factor: 2, Steps: math.MaxInt, Cap: maxResubscribe}.DelayFunc()
	}
	s.open, s.err, s.retryAt = "", err, time.Now().Add(s.backOff())
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
