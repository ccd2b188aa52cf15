package faults

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
	"github.com/podmedic/podmedic/test/internal/fakecri"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

// covered reports whether the kubelet would see the sidecar as waiting, with no exit behind that.
func covered(pod *fakenode.Pod) bool {
	instances := pod.Instances(sidecar)
	return len(instances) > 2 && !slices.ContainsFunc(instances[len(instances)-2:], func(c *runtimeapi.ContainerStatus) bool {
		return c.GetState() != runtimeapi.ContainerState_CONTAINER_CREATED
	})
}

// A stand-in that has become needless is never started. But a sidecar that leaves once it is covered keeps its
// stand-in, since uncovering it could fail the pod.
func TestPodChangesBeforeTheStart(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*fakenode.Node, *fakenode.Pod){
		"the sidecar leaves": func(_ *fakenode.Node, pod *fakenode.Pod) { pod.Exit(sidecar, 0) },
		"the kubelet starts another container": func(n *fakenode.Node, pod *fakenode.Pod) {
			n.Runtime.RunContainer(pod.Sandbox, n.API.Pod(pod.Key), &corev1.Container{Name: work})
		},
	} {
		for _, during := range []string{"podmedic-trial", sidecar, "podmedic-cover"} {
			t.Run(name+" during "+during, func(t *testing.T) {
				t.Parallel()
				n := fakenode.New(t)
				if n.IsCRIO() && during != "podmedic-trial" {
					t.Skip("without covers, a stand-in that exists is always started")
				}
				pod := heldPod(n, "pod")
				changed := make(chan struct{})
				changeOnce := sync.OnceFunc(func() {
					change(n, pod)
					close(changed)
				})
				intercept(n, fakecri.CreateContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
					if strings.HasPrefix(call.Container, during) {
						changeOnce()
					}
					return serve()
				})
				n.StartAgent("")
				<-changed
				if name == "the sidecar leaves" && during != "podmedic-trial" {
					pod.AwaitStandIn(sidecar)
					return
				}
				pod.AwaitDecision()
				expect(t, "instances of the sidecar", len(pod.Instances(sidecar)), 1)
				expect(t, "starts, with the trial's", pod.Calls(fakecri.StartContainer), 1)
				expect(t, "Events", pod.Events(corev1.EventTypeNormal)+pod.Events(corev1.EventTypeWarning), 0)
			})
		}
	}
}

// The runtime records a start whose caller has died as a failure.
func TestKilledDuringTheStart(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := heldPod(n, "pod")
	starting, failed := make(chan struct{}), make(chan struct{})
	intercept(n, fakecri.StartContainer, func(ctx context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if strings.HasPrefix(call.Container, "podmedic-trial") {
			return serve()
		}
		if !covered(pod) {
			t.Errorf("%s is started in the kubelet's sight", call.Container)
		}
		if call.Container != sidecar {
			return serve()
		}
		close(starting)
		<-ctx.Done()
		n.Runtime.Exit(call.Request.(*runtimeapi.StartContainerRequest).GetContainerId(), 128)
		close(failed)
		return nil, ctx.Err()
	})
	agent := n.StartAgent("")
	<-starting
	agent.Kill()
	<-failed
	expect(t, "the failure is hidden", covered(pod), true)

	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
}

// A second agent's cover can arrive after the stand-in has exited, when the kubelet is already ending the pod.
func TestStandInStaysUnderALateCover(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := heldPod(n, "pod")
	var cover atomic.Pointer[runtimeapi.CreateContainerRequest]
	intercept(n, fakecri.CreateContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if strings.HasPrefix(call.Container, "podmedic-cover") {
			cover.Store(call.Request.(*runtimeapi.CreateContainerRequest))
		}
		return serve()
	})
	agent := n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	agent.Kill()
	standIn := pod.Instances(sidecar)[1].GetId()
	n.Runtime.Create(pod.Sandbox, cover.Load().GetConfig())

	intercept(n, fakecri.StartContainer, func(_ context.Context, call fakecri.Call, _ fakecri.Serve) (proto.Message, error) {
		n.Runtime.Exit(call.Request.(*runtimeapi.StartContainerRequest).GetContainerId(), 128)
		return nil, errors.New("injected")
	})
	n.StartAgent("")
	n.Await("the covers to go", func() bool { return len(pod.Instances(sidecar)) <= 2 })
	instances := pod.Instances(sidecar)
	expect(t, "the newest instance", instances[len(instances)-1].GetId(), standIn)
}

// The kubelet may look after any call. It fails the pod if the newest instance has failed, or waits above one that has exited.
func TestNoCallShowsAFailure(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod")
	n.Runtime.Intercept(func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		reply, err := serve()
		instances := pod.Instances(sidecar)
		newest, below := instances[len(instances)-1], instances[max(len(instances)-2, 0)]
		if newest.GetExitCode() != 0 || (newest.GetState() == runtimeapi.ContainerState_CONTAINER_CREATED && below.GetFinishedAt() != 0) {
			t.Errorf("after %s, the kubelet would see %s above %s", call.Method, newest.GetState(), below.GetState())
		}
		return reply, err
	})
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
}

// The kubelet starts a second copy of a sidecar that it sees waiting, unless the next attempt's name is taken.
func TestNameStaysTakenWhileCoversAreRemoved(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := heldPod(n, "pod")
	var removedCovers atomic.Int32
	n.Runtime.Intercept(func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		switch {
		case call.Method == fakecri.StartContainer && call.Container == sidecar:
			n.Runtime.Exit(call.Request.(*runtimeapi.StartContainerRequest).GetContainerId(), 128)
			return nil, errors.New("injected")
		case call.Method == fakecri.RemoveContainer && strings.HasPrefix(call.Container, "podmedic-cover"):
			removedCovers.Add(1)
			taken := slices.ContainsFunc(n.Runtime.Containers(pod.UID), func(c *runtimeapi.ContainerStatus) bool {
				return c.GetMetadata().GetName() == sidecar && c.GetMetadata().GetAttempt() == 1
			})
			expect(t, "the name is taken", taken, true)
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "injected")
	expect(t, "covers were removed", removedCovers.Load() >= 2, true)
}

func TestOneOfTwoSidecarsLeaves(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod", "logger")
	intercept(n, fakecri.CreateContainer, func(_ context.Context, _ fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		pod.Exit("logger", 0)
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	expect(t, "starts, with the trial's", pod.Calls(fakecri.StartContainer), 1+startsPerStandIn(n))
	expect(t, "instances of the one that left", len(pod.Instances("logger")), 1)
}

func TestExitThatNeverShowsIsReported(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := n.Run(fakenode.NewPod("pod", sidecar))
	agent := n.StartAgent(atOnce)
	agent.AwaitStream("Containerd")
	n.Runtime.Announce(fakecri.Event{ID: pod.IDs[sidecar], Exit: true})
	pod.AwaitStuck(reconcile.RuntimeStalled, "announced the exit")
	pod.EndWork()
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "could not end sidecar")
}

func TestInterruptedTrialsDoNotPileUp(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod")
	release := holdUntil(n, fakecri.StartContainer)
	for trials := 1; trials <= 3; trials++ {
		agent := n.StartAgent("")
		n.Await("a trial", func() bool { return pod.Calls(fakecri.StartContainer) == trials })
		agent.Kill()
		expect(t, "containers, with one trial", len(n.Runtime.Containers(pod.UID)), 3)
	}
	release()
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	expect(t, "containers, with the stand-in", len(n.Runtime.Containers(pod.UID)), 2+startsPerStandIn(n))
}

func TestOneTrialForManyPods(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pods := []*fakenode.Pod{heldPod(n, "a"), heldPod(n, "b"), heldPod(n, "c"), heldPod(n, "d")}
	n.StartAgent("")
	for _, pod := range pods {
		pod.AwaitStandIn(sidecar)
	}
	expect(t, "starts, with the trial's", n.Calls(fakecri.StartContainer), 1+len(pods)*startsPerStandIn(n))
}

// The announcement of a failure ends the linger, before CRI shows it and with no time lost on a trial.
func TestSidecarFailsWhileItLingers(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	spec := fakenode.NewPod("pod", sidecar)
	spec.Annotations[reconcile.AnnotationLinger] = "1h"
	pod := n.Run(spec)
	pod.EndWork()
	n.StartAgent("").AwaitStream("Containerd")
	pod.AwaitDecision()
	expectUntouched(t, n, pod)

	n.Runtime.Announce(fakecri.Event{ID: pod.IDs[sidecar], Exit: true, ExitCode: 1})
	pod.AwaitStandIn(sidecar)
	expect(t, "starts", pod.Calls(fakecri.StartContainer), 1)
}

func TestSidecarFailsWithTheWork(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := n.Run(fakenode.NewPod("pod", sidecar))
	pod.Exit(sidecar, 143)
	pod.Exit(work, 0)
	n.StartAgent("")
	n.Await("the covers", func() bool { return covered(pod) })
	expect(t, "starts before the API shows the work's exit", pod.Calls(fakecri.StartContainer), 0)

	pod.ShowExit(work, 0)
	pod.AwaitStandIn(sidecar)
}

func TestClockStepsBack(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod")
	stepBack := func(id string, createdAt *int64) {
		if id != pod.IDs[work] && id != pod.IDs[sidecar] {
			*createdAt -= int64(time.Hour)
		}
	}
	n.Runtime.Intercept(func(_ context.Context, _ fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		reply, err := serve()
		switch reply := reply.(type) {
		case *runtimeapi.ListContainersResponse:
			for _, c := range reply.GetContainers() {
				stepBack(c.GetId(), &c.CreatedAt)
			}
		case *runtimeapi.ContainerStatusResponse:
			if s := reply.GetStatus(); s != nil {
				stepBack(s.GetId(), &s.CreatedAt)
			}
		}
		return reply, err
	})
	n.StartAgent("")
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "clock")
	if n.IsCRIO() {
		expect(t, "starts of a stand-in", fakenode.Count(n.Runtime.Calls(), func(c fakecri.Call) bool { return c.Method == fakecri.StartContainer && hasOwnName(c) }), 0)
	} else {
		expect(t, "starts, with the trial's", pod.Calls(fakecri.StartContainer), 1)
	}
	expect(t, "stops", pod.Calls(fakecri.StopContainer), 0)

	n.Runtime.Intercept(nil)
	pod.AwaitStandIn(sidecar)
}

// Each look at the pod takes longer than a read of the Lease is good for.
func TestSlowRuntimeOnlyDelays(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := overduePod(n, "pod")
	n.Runtime.Intercept(func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Pod == pod.UID && !call.Method.Mutates() {
			time.Sleep(3 * time.Second)
		}
		return serve()
	})
	n.StartAgent(atOnce)
	n.Await("the stop", func() bool { return pod.Exited(work) })
}

// The failed sidecar gets no trial, and the other one holds the pod up for as long as the failure shows.
func TestFailedSidecarGetsNoStandIn(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod", "logger")
	pod.Exit("logger", 1)
	intercept(n, fakecri.CreateContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		switch {
		case call.Request.(*runtimeapi.CreateContainerRequest).GetConfig().GetLabels()["io.kubernetes.container.name"] == "logger":
			return nil, errors.New("injected")
		case strings.HasPrefix(call.Container, "podmedic-trial"):
			t.Error("the failed sidecar waits for a trial")
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "injected")
	expect(t, "stand-ins that were released", pod.Calls(fakecri.ExecSync), 0)

	n.Runtime.Intercept(nil)
	pod.AwaitStandIn("logger")
	pod.AwaitStandIn(sidecar)
}

func TestASidecarThatCannotBeReadMayHaveFailed(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := withFailedSidecar(n)
	// A placement begins with the sandbox's status, and a decision's read lists the sandbox's containers.
	var placing atomic.Bool
	n.Runtime.Intercept(func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		switch request := call.Request.(type) {
		case *runtimeapi.PodSandboxStatusRequest:
			placing.Store(true)
		case *runtimeapi.ListContainersRequest:
			if request.GetFilter().GetPodSandboxId() != "" {
				placing.Store(false)
			}
		case *runtimeapi.ContainerStatusRequest:
			if placing.Load() && request.GetContainerId() == pod.IDs[sidecar] {
				return nil, errors.New("injected")
			}
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "injected")
	expect(t, "stand-ins that were released", pod.Calls(fakecri.ExecSync), 0)
}

// Of the first two creates, only the cover's has had its effect. The name is what keeps out a second copy of the sidecar.
func TestKilledWithOnlyACover(t *testing.T) {
	t.Parallel()
	n := fakenode.NewWithRuntime(t, fakecri.Containerd)
	pod := heldPod(n, "pod")
	intercept(n, fakecri.CreateContainer, func(ctx context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container == sidecar {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return serve()
	})
	agent := n.StartAgent("")
	n.Await("the cover", func() bool { return len(pod.Instances(sidecar)) == 2 })
	agent.Kill()
	n.Runtime.Intercept(nil)

	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	instances := pod.Instances(sidecar)
	expect(t, "the stand-in's name", instances[len(instances)-1].GetMetadata().GetName(), sidecar)
}

func TestStandInIsStoppedWhereExecIsRefused(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := heldPod(n, "pod")
	intercept(n, fakecri.ExecSync, func(context.Context, fakecri.Call, fakecri.Serve) (proto.Message, error) {
		return nil, errors.New("injected")
	})
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	expect(t, "the sidecar's state", pod.Instances(sidecar)[0].GetState(), runtimeapi.ContainerState_CONTAINER_RUNNING)
}

func TestCountedSidecarLeavesDuringTheHandOver(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	pod := countedPod(n, "pod", 3600)
	n.API.Update(pod.Key, func(pod *corev1.Pod) { pod.Spec.Containers[1].LivenessProbe = &corev1.Probe{} })
	intercept(n, fakecri.StartContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container == sidecar {
			pod.Exit(sidecar, 0)
		}
		return serve()
	})
	n.StartAgent("")
	n.Await("the hand-over to be withdrawn", func() bool { return pod.Exited(sidecar) && len(pod.Instances(sidecar)) == 1 })
	expect(t, "stand-ins that were released", pod.Calls(fakecri.ExecSync), 0)
}
