package fakecri

import (
	"cmp"
	"context"

	containerdevents "github.com/containerd/containerd/api/events"
	eventsapi "github.com/containerd/containerd/api/services/events/v1"
	containerdtypes "github.com/containerd/containerd/api/types"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

// Event says that a container or a sandbox has started or exited.
type Event struct {
	ID       string
	Exit     bool
	ExitCode uint32
	// Exec is set if what exited is a probe or a hook in the container. Only containerd's stream tells of those.
	Exec string
}

// subscriber has a queue without limit, as in containerd.
type subscriber struct {
	queue []Event
	wake  chan struct{}
}

// Mute keeps changes from being announced.
func (r *Runtime) Mute() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.muted = true
}

// Announce sends events, true or not, even after Mute.
func (r *Runtime) Announce(events ...Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.publish(events...)
}

// BreakStreams ends every open stream with an error.
func (r *Runtime) BreakStreams() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for s := range r.subscribers {
		close(s.wake)
	}
	clear(r.subscribers)
}

func (r *Runtime) emit(event Event) {
	if !r.muted {
		r.publish(event)
	}
}

func (r *Runtime) publish(events ...Event) {
	for s := range r.subscribers {
		s.queue = append(s.queue, events...)
		select {
		case s.wake <- struct{}{}:
		default:
		}
	}
}

func (r *Runtime) stream(ctx context.Context, method Method, request proto.Message, send func(Event) error) error {
	_, err := r.dispatch(ctx, method, request, func() (proto.Message, error) { return nil, r.forward(ctx, send) })
	return err
}

func (r *Runtime) forward(ctx context.Context, send func(Event) error) error {
	s := &subscriber{wake: make(chan struct{}, 1)}
	r.mu.Lock()
	r.subscribers[s] = true
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.subscribers, s)
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case _, open := <-s.wake:
			if !open {
				return status.Error(codes.Unavailable, "the stream broke")
			}
		}
		r.mu.Lock()
		events := s.queue
		s.queue = nil
		r.mu.Unlock()
		for _, event := range events {
			if err := send(event); err != nil {
				return err
			}
		}
	}
}

// GetContainerEvents leaves the statuses out, as a runtime may.
func (s service) GetContainerEvents(request *runtimeapi.GetEventsRequest, out runtimeapi.RuntimeService_GetContainerEventsServer) error {
	return s.stream(out.Context(), GetContainerEvents, request, func(event Event) error {
		if event.Exec != "" {
			return nil
		}
		kind := runtimeapi.ContainerEventType_CONTAINER_STARTED_EVENT
		if event.Exit {
			kind = runtimeapi.ContainerEventType_CONTAINER_STOPPED_EVENT
		}
		return out.Send(&runtimeapi.ContainerEventResponse{ContainerId: event.ID, ContainerEventType: kind})
	})
}

type eventService struct {
	eventsapi.UnimplementedEventsServer
	*Runtime
}

// Subscribe ignores the filters: there are no events but the starts and exits in k8s.io.
func (s eventService) Subscribe(request *eventsapi.SubscribeRequest, out eventsapi.Events_SubscribeServer) error {
	return s.stream(out.Context(), Subscribe, request, func(event Event) error {
		topic, message := "/tasks/start", proto.Message(&containerdevents.TaskStart{ContainerID: event.ID})
		if event.Exit {
			topic, message = "/tasks/exit", &containerdevents.TaskExit{ContainerID: event.ID, ID: cmp.Or(event.Exec, event.ID), ExitStatus: event.ExitCode}
		}
		payload, err := anypb.New(message)
		if err != nil {
			return err
		}
		return out.Send(&containerdtypes.Envelope{Namespace: "k8s.io", Topic: topic, Event: payload})
	})
}
