package cri

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// What the kubelet writes on its sandboxes and containers.
const (
	labelPodUID            = "io.kubernetes.pod.uid"
	labelPodName           = "io.kubernetes.pod.name"
	labelPodNamespace      = "io.kubernetes.pod.namespace"
	labelContainerName     = "io.kubernetes.container.name"
	annotationSource       = "kubernetes.io/config.source"
	annotationGracePeriod  = "io.kubernetes.pod.terminationGracePeriod"
	annotationRestartCount = "io.kubernetes.container.restartCount"
)

// Pod reads a pod's present state. With an error, the result says how the state is unreadable.
func (c *Client) Pod(ctx context.Context, uid types.UID) (reconcile.RuntimePod, error) {
	sandboxes, err := c.readSandboxes(ctx, uid)
	switch {
	case err == nil:
		return reconcile.NewRuntimePod(sandboxes), nil
	case status.Code(err) == codes.DeadlineExceeded && c.answers(ctx):
		return reconcile.RuntimePod{Unreadable: reconcile.UnreadableTimeout}, err
	}
	return reconcile.RuntimePod{Unreadable: reconcile.UnreadableRuntime}, err
}

func (c *Client) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	_, err := c.runtime.Version(ctx, &runtimeapi.VersionRequest{})
	return err == nil
}

func (c *Client) readSandboxes(ctx context.Context, uid types.UID) ([]reconcile.Sandbox, error) {
	listed, err := c.listSandboxesOf(ctx, uid)
	if err != nil {
		return nil, err
	}
	runtime, err := c.traits(ctx)
	if err != nil {
		return nil, err
	}
	sandboxes := make([]reconcile.Sandbox, len(listed))
	for i, s := range listed {
		sandboxes[i] = reconcile.Sandbox{
			ID:        reconcile.SandboxID(s.GetId()),
			Attempt:   s.GetMetadata().GetAttempt(),
			CreatedAt: timestamp(s.GetCreatedAt()),
			Ready:     s.GetState() == runtimeapi.PodSandboxState_SANDBOX_READY,
			Foreign:   s.GetLabels()[labelPodUID] != string(uid),
		}
		if !sandboxes[i].Ready && !runtime.KeepsAddress {
			address, err := c.address(ctx, sandboxes[i].ID)
			if err != nil && !notFound(err) {
				return nil, err
			}
			sandboxes[i].NetworkLeft = address != ""
		}
		if err := c.readContainers(ctx, &sandboxes[i]); err != nil {
			return nil, err
		}
	}
	return sandboxes, nil
}

func (c *Client) listSandboxesOf(ctx context.Context, uid types.UID) ([]*runtimeapi.PodSandbox, error) {
	sandboxes, err := c.listSandboxes(ctx, &runtimeapi.PodSandboxFilter{LabelSelector: map[string]string{labelPodUID: string(uid)}})
	if err != nil {
		return nil, err
	}
	// A sandbox without the kubelet's label must not make its pod look stopped. The last list knows of
	// those that it saw, and the containers lead to a newer one.
	unlabelled := sets.New(c.index.unlabelled(uid)...)
	if len(sandboxes) == 0 {
		containers, err := c.listContainersOf(ctx, uid)
		if err != nil {
			return nil, err
		}
		for _, container := range containers {
			unlabelled.Insert(container.GetPodSandboxId())
		}
	}
	if unlabelled.Has("") {
		return nil, errors.New("the runtime lists a sandbox without ID, or a container without sandbox")
	}
	for _, id := range sets.List(unlabelled) {
		more, err := c.listSandboxes(ctx, &runtimeapi.PodSandboxFilter{Id: id})
		if err != nil {
			return nil, err
		}
		sandboxes = append(sandboxes, more...)
	}
	if slices.ContainsFunc(sandboxes, func(s *runtimeapi.PodSandbox) bool { return s.GetId() == "" || s.GetMetadata() == nil }) {
		return nil, errors.New("the runtime lists a sandbox without ID or metadata")
	}
	return sandboxes, nil
}

func (c *Client) listSandboxes(ctx context.Context, filter *runtimeapi.PodSandboxFilter, options ...grpc.CallOption) ([]*runtimeapi.PodSandbox, error) {
	reply, err := c.runtime.ListPodSandbox(ctx, &runtimeapi.ListPodSandboxRequest{Filter: filter}, options...)
	return reply.GetItems(), failed("list sandboxes", err)
}

func (c *Client) listContainers(ctx context.Context, filter *runtimeapi.ContainerFilter, options ...grpc.CallOption) ([]*runtimeapi.Container, error) {
	reply, err := c.runtime.ListContainers(ctx, &runtimeapi.ListContainersRequest{Filter: filter}, options...)
	return reply.GetContainers(), failed("list containers", err)
}

func (c *Client) listContainersOf(ctx context.Context, uid types.UID) ([]*runtimeapi.Container, error) {
	return c.listContainers(ctx, &runtimeapi.ContainerFilter{LabelSelector: map[string]string{labelPodUID: string(uid)}})
}

func (c *Client) address(ctx context.Context, id reconcile.SandboxID) (string, error) {
	reply, err := c.runtime.PodSandboxStatus(ctx, &runtimeapi.PodSandboxStatusRequest{PodSandboxId: string(id)})
	return reply.GetStatus().GetNetwork().GetIp(), failed("read sandbox "+id.Short(), err)
}

func (c *Client) containerStatus(ctx context.Context, id reconcile.ContainerID) (*runtimeapi.ContainerStatus, error) {
	reply, err := c.runtime.ContainerStatus(ctx, &runtimeapi.ContainerStatusRequest{ContainerId: string(id)})
	if err == nil && reply.GetStatus().GetMetadata().GetName() == "" {
		return nil, fmt.Errorf("the runtime's status of container %s has no metadata", id.Short())
	}
	return reply.GetStatus(), failed("read container "+id.Short(), err)
}

func (c *Client) readContainers(ctx context.Context, sandbox *reconcile.Sandbox) error {
	listed, err := c.listContainers(ctx, &runtimeapi.ContainerFilter{PodSandboxId: string(sandbox.ID)})
	if err != nil {
		return err
	}
	for _, item := range listed {
		id := reconcile.ContainerID(item.GetId())
		if id == "" {
			return errors.New("the runtime lists a container without ID")
		}
		s, err := c.containerStatus(ctx, id)
		switch {
		case notFound(err):
		case err != nil:
			return err
		case isNameHolder(item):
			sandbox.HeldNames = append(sandbox.HeldNames, reconcile.HeldName{ID: id, Sidecar: item.GetMetadata().GetName()})
		case s.GetAnnotations()[annotationStandIn] != standInTrial:
			container := plainContainer(id, s)
			if code, announced := c.index.announcedExit(id); announced && container.MayRun() {
				container.ExitAnnounced, container.ExitCode = true, code
			}
			container.FirstExecDiedWithIt = c.execs.diedWith(container)
			sandbox.Containers = append(sandbox.Containers, container)
		}
	}
	return nil
}

func plainContainer(id reconcile.ContainerID, s *runtimeapi.ContainerStatus) reconcile.Container {
	images := []string{s.GetImage().GetImage(), s.GetImageRef()}
	if asked := s.GetImage().GetUserSpecifiedImage(); asked != "" {
		images = []string{asked}
	}
	name := s.GetMetadata().GetName()
	if isOwn(s.GetAnnotations()) {
		name = cmp.Or(s.GetLabels()[labelContainerName], name) // see coverConfig
	}
	return reconcile.Container{
		ID:         id,
		Name:       name,
		Attempt:    s.GetMetadata().GetAttempt(),
		State:      plainState(s),
		ExitCode:   s.GetExitCode(),
		CreatedAt:  timestamp(s.GetCreatedAt()),
		StartedAt:  timestamp(s.GetStartedAt()),
		FinishedAt: timestamp(s.GetFinishedAt()),
		Images:     images,
		StandIn:    isOwn(s.GetAnnotations()),
	}
}

// plainState distrusts protobuf's zero values: an omitted state reads as created, and an omitted
// exit code as success.
func plainState(s *runtimeapi.ContainerStatus) reconcile.State {
	switch state := s.GetState(); {
	case state == runtimeapi.ContainerState_CONTAINER_RUNNING:
		return reconcile.StateRunning
	case state == runtimeapi.ContainerState_CONTAINER_CREATED && s.GetStartedAt() == 0:
		return reconcile.StateCreated
	case state == runtimeapi.ContainerState_CONTAINER_EXITED && (s.GetFinishedAt() != 0 || s.GetExitCode() != 0):
		return reconcile.StateExited
	}
	return reconcile.StateUnknown
}

// Recall returns what the runtime remembers of a pod that came from the API: its names, labels,
// annotations and grace period. It returns nil for a static pod, one that is not the kubelet's, and
// one that the runtime does not have.
func (c *Client) Recall(ctx context.Context, uid types.UID) (*corev1.Pod, error) {
	sandboxes, err := c.listSandboxesOf(ctx, uid)
	if err != nil || len(sandboxes) == 0 || sandboxes[0].GetAnnotations()[annotationSource] != "api" {
		return nil, err
	}
	sandbox := sandboxes[0]
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		UID: uid, Namespace: sandbox.GetMetadata().GetNamespace(), Name: sandbox.GetMetadata().GetName(),
		Labels: maps.Clone(sandbox.GetLabels()), Annotations: sandbox.GetAnnotations(),
	}}
	for _, added := range []string{labelPodUID, labelPodName, labelPodNamespace} {
		delete(pod.Labels, added)
	}
	containers, err := c.listContainersOf(ctx, uid)
	for _, container := range containers {
		if grace, err := strconv.ParseInt(container.GetAnnotations()[annotationGracePeriod], 10, 64); err == nil {
			pod.Spec.TerminationGracePeriodSeconds = &grace
		}
	}
	return pod, err
}

// timestamp also knows CRI-O's way of saying "never", which is a time long before 1970.
func timestamp(nanoseconds int64) time.Time {
	if nanoseconds <= 0 {
		return time.Time{}
	}
	return time.Unix(0, nanoseconds).UTC()
}

func notFound(err error) bool { return status.Code(err) == codes.NotFound }
