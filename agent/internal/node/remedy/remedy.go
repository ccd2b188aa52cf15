// Package remedy carries out one remedy. Whether it is needed is for reconcile to say, and whether it may
// go now for gate.
package remedy

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
)

// Runtime is what remedies need of a cri.Client.
type Runtime interface {
	Pod(ctx context.Context, uid types.UID) (reconcile.RuntimePod, error)
	Place(ctx context.Context, request cri.StandInRequest) error
	RemoveStandIns(ctx context.Context, ids []reconcile.ContainerID) error
	RemoveHolders(ctx context.Context, ids []reconcile.ContainerID) error
	RunPreStop(ctx context.Context, pod *corev1.Pod, target reconcile.Target) error
	Stop(ctx context.Context, target reconcile.Target) error
	StopSandbox(ctx context.Context, id reconcile.SandboxID) error
}

// API is what remedies need of a kube.Client.
type API interface {
	ClaimPreStop(ctx context.Context, pod *corev1.Pod, claim string) error
	Disrupter
}

// Disrupter makes the requests that take a right which the agent may lack.
type Disrupter interface {
	Evict(ctx context.Context, pod *corev1.Pod) error
	ForceDelete(ctx context.Context, pod *corev1.Pod) error
}

// Executor carries out a node's remedies.
type Executor struct {
	API     API
	Runtime Runtime
	Log     *slog.Logger
}

// Request is a remedy, with the state from which it was decided.
type Request struct {
	Remedy *reconcile.Remedy
	// Pod comes from a live read and is not trimmed, unless the API no longer has it.
	Pod     *corev1.Pod
	Runtime reconcile.RuntimePod
	// Operator, if set, evicts and deletes in the agent's place.
	Operator Disrupter

	// Watched returns the pod as the watch has it now, or nil if it is gone. It costs no request.
	Watched func() *corev1.Pod
	// RuntimeWasLost reports whether the runtime has been away since the decision.
	RuntimeWasLost func() bool
	// CheckKubelet returns an error unless the kubelet has been up ever since the decision.
	CheckKubelet func() error
	// LogLost is told of each sidecar whose log cannot be kept.
	LogLost func(container string, cause error)
}

// ErrMayHaveHappened says that a request got no answer, so it may have had its effect.
var ErrMayHaveHappened = errors.New("no answer")

// Begin carries out the remedy. A stop can take the whole grace period, so for that it only makes the
// preparations, and returns the rest for the caller to run in the background.
func (e Executor) Begin(ctx context.Context, request Request) (rest func() error, err error) {
	switch request.Remedy.Action {
	case reconcile.ActionStandIn:
		return nil, e.placeStandIns(ctx, request)
	case reconcile.ActionStop:
		return e.prepareStop(ctx, request)
	case reconcile.ActionEvict:
		return nil, e.evict(ctx, request)
	case reconcile.ActionDelete:
		return nil, e.forceDelete(ctx, request)
	}
	return nil, fmt.Errorf("this agent does not know the action %q", request.Remedy.Action)
}

func podName(pod *corev1.Pod) string { return pod.Namespace + "/" + pod.Name }
