package remedy

import (
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// When the agent shuts down, a hook in flight runs to its end, and its signal then gets this long to be
// sent. The wait for the container's exit is left to the next agent.
const signalShutdown = time.Second

// prepareStop claims the targets' hooks. The function that it returns stops the targets side by side.
func (e Executor) prepareStop(ctx context.Context, request Request) (stopAll func() error, err error) {
	targets := request.Remedy.Targets
	if claim := reconcile.ClaimPreStop(request.Pod, targets); claim != "" {
		if err := e.API.ClaimPreStop(ctx, request.Pod, claim); err != nil {
			return nil, err
		}
	}
	return func() error {
		errs := make([]error, len(targets))
		var stops sync.WaitGroup
		for i, target := range targets {
			stops.Go(func() { errs[i] = e.stop(ctx, request.Pod, target) })
		}
		stops.Wait()
		return errors.Join(errs...)
	}, nil
}

func (e Executor) stop(ctx context.Context, pod *corev1.Pod, target reconcile.Target) error {
	if target.PreStop {
		// A hook that fails does not keep the signal from being sent, as with the kubelet
		// (executePreStopHook in pkg/kubelet/kuberuntime/kuberuntime_container.go).
		if err := e.Runtime.RunPreStop(context.WithoutCancel(ctx), pod, target); err != nil {
			e.Log.Warn("A preStop hook failed", "pod", podName(pod), "container", target.Name, "error", err)
		}
	}
	stopCtx, cancel := outlive(ctx, signalShutdown)
	defer cancel()
	return e.Runtime.Stop(stopCtx, target)
}

// outlive returns a context that ends some time after its parent.
func outlive(parent context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	unhook := context.AfterFunc(parent, func() { time.AfterFunc(by, cancel) })
	return ctx, func() {
		unhook()
		cancel()
	}
}
