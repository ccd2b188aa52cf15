package cri

import (
	"context"

	containerdevents "github.com/containerd/containerd/api/events"
	eventsapi "github.com/containerd/containerd/api/services/events/v1"
	"google.golang.org/protobuf/proto"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

const (
	topicStart = "/tasks/start"
	topicExit  = "/tasks/exit"
	topicOOM   = "/tasks/oom"
)

// announcement is an event's word that a container or a sandbox has started or exited.
type announcement struct {
	id   reconcile.ContainerID
	exit bool
	// exitCode is known only from containerd's own events. CRI's come when the status shows it anyway.
	exitCode int32
}

// subscribe passes on the stream's events until it breaks. announce must not block: the runtime
// queues events without limit for a subscriber that does not read, or even waits for it.
func (c *Client) subscribe(ctx context.Context, stream Stream, announce func(announcement)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if stream == StreamCRI {
		return failed("follow CRI's events", c.subscribeCRI(ctx, announce))
	}
	return failed("follow containerd's events", c.subscribeContainerd(ctx, announce))
}

func (c *Client) subscribeContainerd(ctx context.Context, announce func(announcement)) error {
	stream, err := eventsapi.NewEventsClient(c.conn).Subscribe(ctx, &eventsapi.SubscribeRequest{Filters: []string{
		`namespace=="k8s.io",topic=="` + topicStart + `"`,
		`namespace=="k8s.io",topic=="` + topicExit + `"`,
		`namespace=="k8s.io",topic=="` + topicOOM + `"`,
	}})
	if err != nil {
		return err
	}
	c.execs.reset()
	for {
		envelope, err := stream.Recv()
		if err != nil {
			return err
		}
		var start containerdevents.TaskStart
		var exit containerdevents.TaskExit
		var oom containerdevents.TaskOOM
		switch payload := envelope.GetEvent().GetValue(); {
		case envelope.GetTopic() == topicStart && proto.Unmarshal(payload, &start) == nil:
			c.execs.containerStarted(reconcile.ContainerID(start.GetContainerID()))
			announce(announcement{id: reconcile.ContainerID(start.GetContainerID())})
		case envelope.GetTopic() == topicOOM && proto.Unmarshal(payload, &oom) == nil:
			c.execs.outOfMemory(reconcile.ContainerID(oom.GetContainerID()))
		case envelope.GetTopic() != topicExit || proto.Unmarshal(payload, &exit) != nil:
		// An exit under another ID is that of an exec: a probe or a hook.
		case exit.GetID() != exit.GetContainerID():
			c.execs.execExited(reconcile.ContainerID(exit.GetContainerID()), exit.GetExitStatus(), exit.GetExitedAt().AsTime())
		default:
			announce(announcement{id: reconcile.ContainerID(exit.GetContainerID()), exit: true, exitCode: int32(exit.GetExitStatus())})
		}
	}
}

func (c *Client) subscribeCRI(ctx context.Context, announce func(announcement)) error {
	stream, err := c.runtime.GetContainerEvents(ctx, &runtimeapi.GetEventsRequest{})
	if err != nil {
		return err
	}
	for {
		event, err := stream.Recv()
		if err != nil {
			return err
		}
		// Only the ID is used: the statuses in an event may be missing.
		kind := event.GetContainerEventType()
		if exit := kind == runtimeapi.ContainerEventType_CONTAINER_STOPPED_EVENT; exit || kind == runtimeapi.ContainerEventType_CONTAINER_STARTED_EVENT {
			announce(announcement{id: reconcile.ContainerID(event.GetContainerId()), exit: exit})
		}
	}
}
