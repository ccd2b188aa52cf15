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
	"k8s.io/apimachinery/pkg/api/resource"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/reconcile"
	"github.com/podmedic/podmedic/test/internal/fakecri"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

// crioNode is for what only CRI-O does.
func crioNode(t *testing.T) *fakenode.Node {
	t.Parallel()
	return fakenode.NewWithRuntime(t, fakecri.CRIO)
}

// startsPerStandIn is for a sidecar that runs. On CRI-O a second container holds its name.
func startsPerStandIn(n *fakenode.Node) int {
	if n.IsCRIO() {
		return 2
	}
	return 1
}

func hasOwnName(call fakecri.Call) bool {
	return strings.HasPrefix(call.Container, "podmedic-stand-in")
}

// hangForStandIns leaves the method unanswered for a stand-in that has a name of its own.
func hangForStandIns(n *fakenode.Node, method fakecri.Method) {
	intercept(n, method, func(ctx context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if hasOwnName(call) {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return serve()
	})
}

// nameIsHeld reports whether the name of the sidecar's second instance belongs to a container that nobody can start.
func nameIsHeld(n *fakenode.Node, pod *fakenode.Pod) bool {
	return slices.ContainsFunc(n.Runtime.Containers(pod.UID), func(c *runtimeapi.ContainerStatus) bool {
		return c.GetMetadata().GetName() == sidecar && c.GetMetadata().GetAttempt() == 1 && c.GetState() == runtimeapi.ContainerState_CONTAINER_EXITED &&
			strings.HasPrefix(c.GetLabels()["io.kubernetes.container.name"], "podmedic-trial")
	})
}

// killAgentThatHoldsTheName leaves the pod with a holder and no stand-in.
func killAgentThatHoldsTheName(n *fakenode.Node, pod *fakenode.Pod) {
	hangForStandIns(n, fakecri.CreateContainer)
	first := n.StartAgent("")
	n.Await("the name to be held", func() bool { return nameIsHeld(n, pod) })
	first.Kill()
}

// restartSidecar creates the sidecar's second instance as the kubelet would.
func restartSidecar(n *fakenode.Node, pod *fakenode.Pod) {
	first := pod.Instances(sidecar)[0]
	n.Runtime.Create(pod.Sandbox, &runtimeapi.ContainerConfig{
		Metadata: &runtimeapi.ContainerMetadata{Name: sidecar, Attempt: 1}, Labels: first.GetLabels(), Annotations: first.GetAnnotations(), LogPath: sidecar + "/1.log",
	})
}

func expectNoCallTo(t *testing.T, n *fakenode.Node, id string) {
	t.Helper()
	for _, call := range n.Runtime.Calls() {
		if request, ok := call.Request.(interface{ GetContainerId() string }); ok && request.GetContainerId() == id && call.Method.Mutates() {
			t.Errorf("the kubelet's container got %s", call.Method)
		}
	}
}

func TestAddressOfAStoppedSandboxIsNoFault(t *testing.T) {
	n := crioNode(t)
	spec := fakenode.NewPod("pod")
	spec.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}}}
	pod := n.Run(spec)
	n.API.Delete(pod.Key, 3600)
	n.Runtime.StopSandbox(pod.Sandbox)
	n.API.Update(pod.Key, func(pod *corev1.Pod) {
		pod.Generation, pod.Status.ObservedGeneration, pod.Status.Phase = 2, 2, corev1.PodFailed
	})
	n.StartAgent(atOnce)
	pod.AwaitStuck(reconcile.DeletionBlocked, "volume data")
	expect(t, "the network is blamed", stuckMessageHas(pod, "network"), false)
	expectNoRemedy(t, n, pod)
}

func TestTheKubeletsInstanceIsNotTakenForTheStandIn(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	restart := sync.OnceFunc(func() { restartSidecar(n, pod) })
	intercept(n, fakecri.CreateContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container == sidecar {
			restart()
		}
		return serve()
	})
	n.StartAgent("")
	n.Await("the restart", func() bool { return len(pod.Instances(sidecar)) == 2 })
	pod.AwaitDecision()
	expectNoCallTo(t, n, pod.Instances(sidecar)[1].GetId())
	expect(t, "Events", pod.Events(corev1.EventTypeNormal)+pod.Events(corev1.EventTypeWarning), 0)
}

// CRI-O holds a create for as long as its caller waits, if somebody else had begun to create that name.
func TestCreateOfABusyNameIsGivenUp(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	gaveUp := make(chan struct{})
	restart := sync.OnceFunc(func() { restartSidecar(n, pod) })
	giveUp := sync.OnceFunc(func() { close(gaveUp) })
	intercept(n, fakecri.CreateContainer, func(ctx context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container != sidecar {
			return serve()
		}
		if deadline, _ := ctx.Deadline(); time.Until(deadline) > time.Minute {
			t.Error("the agent would wait for over a minute")
		}
		restart()
		<-ctx.Done()
		giveUp()
		return nil, ctx.Err()
	})
	n.StartAgent("")
	<-gaveUp
	pod.AwaitDecision()
	expectNoCallTo(t, n, pod.Instances(sidecar)[1].GetId())
	expect(t, "the timeout is reported", stuckMessageHas(pod, "could not end sidecar"), false)
}

// A kubelet that asks for the name while it is being created waits two minutes. One that finds it free, and the stand-in
// waiting, starts the sidecar again under any policy.
func TestStandInTakesTheNameUnlessARestartIsDue(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		pod       corev1.RestartPolicy
		own       *corev1.ContainerRestartPolicy
		ruleFor   int32
		takesName bool
	}{
		"Never":                   {corev1.RestartPolicyNever, nil, 0, true},
		"OnFailure":               {corev1.RestartPolicyOnFailure, nil, 0, false},
		"its own Never":           {corev1.RestartPolicyOnFailure, new(corev1.ContainerRestartPolicyNever), 0, true},
		"its own OnFailure":       {corev1.RestartPolicyNever, new(corev1.ContainerRestartPolicyOnFailure), 0, false},
		"a rule for its code":     {corev1.RestartPolicyNever, new(corev1.ContainerRestartPolicyNever), 1, false},
		"a rule for another code": {corev1.RestartPolicyNever, new(corev1.ContainerRestartPolicyNever), 42, true},
	} {
		t.Run(name, func(t *testing.T) {
			n := crioNode(t)
			spec := fakenode.NewPod("pod", sidecar, "logger")
			spec.Spec.RestartPolicy, spec.Spec.Containers[1].RestartPolicy = tc.pod, tc.own
			if tc.ruleFor != 0 {
				spec.Spec.Containers[1].RestartPolicyRules = []corev1.ContainerRestartRule{{
					Action:    corev1.ContainerRestartRuleActionRestart,
					ExitCodes: &corev1.ContainerRestartRuleOnExitCodes{Operator: corev1.ContainerRestartRuleOnExitCodesOpIn, Values: []int32{tc.ruleFor}},
				}}
			}
			pod := n.Run(spec)
			pod.EndWork()
			pod.Exit(sidecar, 1)
			n.StartAgent("")
			pod.AwaitStandIn(sidecar)
			expect(t, "the stand-in has the sidecar's name", pod.Instances(sidecar)[1].GetMetadata().GetName() == sidecar, tc.takesName)
		})
	}
}

// CRI-O stops a container that it removes, and the kubelet would see that exit code.
func TestNoInstanceIsRemovedOnCRIO(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod", "logger")
	pod.Exit("logger", 1)
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	pod.AwaitStandIn("logger")
	expect(t, "creates", pod.Calls(fakecri.CreateContainer), 1+startsPerStandIn(n))
	expect(t, "removals", pod.Calls(fakecri.RemoveContainer), 0)
}

func TestAFailedReadAfterTheCreateRemovesNothing(t *testing.T) {
	t.Parallel()
	for name, failures := range map[string]int32{"one read": 1, "every read of the first try": 2} {
		t.Run(name, func(t *testing.T) {
			n := crioNode(t)
			pod := heldPod(n, "pod")
			var reads atomic.Int32
			intercept(n, fakecri.ContainerStatus, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
				id, instances := call.Request.(*runtimeapi.ContainerStatusRequest).GetContainerId(), pod.Instances(sidecar)
				if len(instances) > 1 && instances[1].GetId() == id && reads.Add(1) <= failures {
					return nil, errors.New("injected")
				}
				return serve()
			})
			n.StartAgent("")
			pod.AwaitStandIn(sidecar)
			expect(t, "removals", fakenode.Count(n.Runtime.Calls(), func(call fakecri.Call) bool {
				return call.Method == fakecri.RemoveContainer && hasOwnName(call)
			}), 0)
			if failures == 1 {
				pod.AwaitEvent(corev1.EventTypeNormal)
				// Each try reads the sandbox once.
				expect(t, "tries", pod.Calls(fakecri.PodSandboxStatus), 1)
			}
		})
	}
}

// A kubelet that has seen the stand-in wait asks for that name, and starts whatever it gets.
func TestNameIsHeldForAsLongAsTheStandInWaits(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	var killed atomic.Bool
	n.Runtime.Intercept(func(ctx context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if hasOwnName(call) && call.Method.Mutates() && !nameIsHeld(n, pod) {
			t.Errorf("the name is free at the stand-in's %s", call.Method)
		}
		if hasOwnName(call) && call.Method == fakecri.StartContainer && !killed.Load() {
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return serve()
	})
	first := n.StartAgent("")
	n.Await("the stand-in", func() bool { return len(pod.Instances(sidecar)) == 2 })
	first.Kill()
	killed.Store(true)
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	expect(t, "the name is held", nameIsHeld(n, pod), true)
}

func TestNameIsFreedIfThereIsNoStandIn(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	intercept(n, fakecri.CreateContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if hasOwnName(call) {
			return nil, errors.New("injected")
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "injected")
	n.Await("the name to be free", func() bool { return !nameIsHeld(n, pod) })
}

// The kubelet's garbage collector would keep the trial and take the sidecar, which the kubelet would then start again.
func TestNameOfASidecarThatHasLeftIsFreed(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod", "logger")
	killAgentThatHoldsTheName(n, pod)
	pod.Exit(sidecar, 0)
	n.Runtime.Intercept(nil)
	n.StartAgent("")
	pod.AwaitStandIn("logger")
	n.Await("the name to be free", func() bool { return !nameIsHeld(n, pod) })
}

func TestNameIsFreedByThePlacementIfItsSidecarLeaves(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod", "logger")
	intercept(n, fakecri.StartContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container == sidecar {
			pod.Exit(sidecar, 0)
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStandIn("logger")
	pod.AwaitEvent(corev1.EventTypeNormal)
	expect(t, "the name is held once the remedy is over", nameIsHeld(n, pod), false)
}

func TestAHolderThatCannotBeRemovedSilencesNothing(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	killAgentThatHoldsTheName(n, pod)
	intercept(n, fakecri.RemoveContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container != sidecar {
			return serve()
		}
		return nil, errors.New("injected")
	})
	removals := pod.Calls(fakecri.RemoveContainer)
	n.API.Pause()
	n.StartAgent("")
	n.Await("a removal", func() bool { return pod.Calls(fakecri.RemoveContainer) > removals })
	n.API.Resume()
	pod.AwaitStandIn(sidecar)
}

func TestAPausedAgentFreesTheNameThatAKilledOneHeld(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	killAgentThatHoldsTheName(n, pod)
	n.API.Pause()
	n.StartAgent("")
	n.Await("the name to be free", func() bool { return !nameIsHeld(n, pod) })
	expect(t, "instances", len(pod.Instances(sidecar)), 1)
}

func TestNameIsFreedWithADiscardedStandIn(t *testing.T) {
	n := crioNode(t)
	pod := heldPod(n, "pod")
	hangForStandIns(n, fakecri.StartContainer)
	first := n.StartAgent("")
	n.Await("the stand-in", func() bool { return len(pod.Instances(sidecar)) == 2 })
	first.Kill()
	expect(t, "the name is held", nameIsHeld(n, pod), true)
	n.API.Delete(pod.Key, 3600)
	n.StartAgent("")
	n.Await("the stand-in and the trial to go", func() bool { return len(pod.Instances(sidecar)) == 1 && !nameIsHeld(n, pod) })
}

func TestAHandOverTakesTheNameItself(t *testing.T) {
	n := crioNode(t)
	pod := countedPod(n, "pod", 3600)
	n.API.Update(pod.Key, func(pod *corev1.Pod) { pod.Spec.Containers[1].LivenessProbe = &corev1.Probe{} })
	n.StartAgent("")
	n.Await("the hand-over", func() bool { return pod.Calls(fakecri.ExecSync) > 0 })
	expect(t, "a trial holds the name", nameIsHeld(n, pod), false)
}

// withFailedSidecar returns a pod whose stand-in takes the name itself.
func withFailedSidecar(n *fakenode.Node) *fakenode.Pod {
	pod := heldPod(n, "pod", "logger")
	pod.Exit(sidecar, 1)
	return pod
}

func TestNameIsHeldByAFinishedContainerAfterAFailedStart(t *testing.T) {
	n := crioNode(t)
	pod := withFailedSidecar(n)
	intercept(n, fakecri.StartContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		id := call.Request.(*runtimeapi.StartContainerRequest).GetContainerId()
		if !slices.ContainsFunc(pod.Instances(sidecar), func(c *runtimeapi.ContainerStatus) bool { return c.GetId() == id }) {
			return serve()
		}
		n.Runtime.FailStart(id)
		return nil, errors.New("injected")
	})
	n.StartAgent("")
	n.Await("a finished container with the name", func() bool { return nameIsHeld(n, pod) })
	pod.AwaitStuck(reconcile.SidecarsOutliveWork, "injected")
	expect(t, "instances of the sidecar that keeps the pod alive", len(pod.Instances("logger")), 1)
}

func TestTheKubeletStartsTheStandInFirst(t *testing.T) {
	n := crioNode(t)
	pod := withFailedSidecar(n)
	intercept(n, fakecri.StartContainer, func(_ context.Context, call fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		if call.Container == sidecar {
			_, _ = serve() // the kubelet's call
		}
		return serve()
	})
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	pod.AwaitEvent(corev1.EventTypeNormal)
	expect(t, "Warnings", pod.Events(corev1.EventTypeWarning), 0)
}

func TestStandInNeedsRoomInThePodsMemory(t *testing.T) {
	t.Parallel()
	limit := func(memory string) (resources corev1.ResourceRequirements) {
		if memory != "" {
			resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)}
		}
		return resources
	}
	for name, tc := range map[string]struct {
		pod, work, sidecar string
		unlimitedInit      bool
		status             corev1.PodStatus
		refusal            string
	}{
		"the work's share is enough":        {work: "24Mi", sidecar: "1Gi"},
		"the work's share is too small":     {work: "16Mi", sidecar: "1Gi", refusal: "only 16 MiB"},
		"the sidecar has no limit":          {work: "16Mi"},
		"an init container has no limit":    {work: "16Mi", sidecar: "1Gi", unlimitedInit: true},
		"the pod's own limit leaves enough": {pod: "128Mi", sidecar: "64Mi"},
		"the pod's own limit is taken":      {pod: "64Mi", sidecar: "60Mi", refusal: "only 4 MiB"},
		"the sidecar could fill the pod's":  {pod: "64Mi", refusal: "proxy could fill"},
		"a resize is deferred": {work: "64Mi", sidecar: "1Gi", refusal: "resize",
			status: corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodResizePending, Status: corev1.ConditionTrue}}}},
		"the kubelet has not seen the spec": {work: "64Mi", sidecar: "1Gi", refusal: "resize", status: corev1.PodStatus{ObservedGeneration: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			n := crioNode(t)
			spec := fakenode.NewPod("pod", sidecar)
			spec.Spec.Resources, spec.Spec.Containers[0].Resources, spec.Spec.Containers[1].Resources = new(limit(tc.pod)), limit(tc.work), limit(tc.sidecar)
			spec.Generation, spec.Status = 2, tc.status
			if tc.unlimitedInit {
				spec.Spec.InitContainers = []corev1.Container{{Name: "init"}}
			}
			pod := n.Run(spec)
			pod.EndWork()
			n.StartAgent("")
			if tc.refusal == "" {
				pod.AwaitStandIn(sidecar)
				return
			}
			pod.AwaitStuck(reconcile.SidecarsOutliveWork, "memory limit", tc.refusal)
			expectUntouched(t, n, pod)
		})
	}
}

func TestStandInsTakeTurnsInASmallPod(t *testing.T) {
	n := crioNode(t)
	spec := fakenode.NewPod("pod", sidecar, "logger")
	for i := range spec.Spec.Containers {
		spec.Spec.Containers[i].Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("32Mi")}
	}
	pod := n.Run(spec)
	pod.EndWork()
	intercept(n, fakecri.CreateContainer, func(_ context.Context, _ fakecri.Call, serve fakecri.Serve) (proto.Message, error) {
		reply, err := serve()
		if live := fakenode.Count(n.Runtime.Containers(pod.UID), func(c *runtimeapi.ContainerStatus) bool {
			return c.GetState() != runtimeapi.ContainerState_CONTAINER_EXITED
		}); live > 3 {
			t.Errorf("%d containers take memory, and there is room for the sidecars and one more", live)
		}
		return reply, err
	})
	n.StartAgent("")
	pod.AwaitStandIn(sidecar)
	pod.AwaitStandIn("logger")
}

func TestAPollFindsAnExitLongBeforeTheNextList(t *testing.T) {
	n := crioNode(t)
	pod := aboutToFinish(n, "pod")
	n.StartAgent("")
	n.AwaitLists(1)
	isPoll := func(c fakecri.Call) bool {
		request, _ := c.Request.(*runtimeapi.ListContainersRequest)
		return request.GetFilter().GetState().GetState() == runtimeapi.ContainerState_CONTAINER_EXITED
	}
	n.Await("a poll", func() bool { return slices.ContainsFunc(n.Runtime.Calls(), isPoll) })
	pod.Exit(work, 0)
	from := len(n.Runtime.Calls())
	pod.AwaitStandIn(sidecar)
	calls := n.Runtime.Calls()[from:]
	calls = calls[:slices.IndexFunc(calls, func(c fakecri.Call) bool { return c.Method == fakecri.CreateContainer })]
	if list := slices.IndexFunc(calls, func(c fakecri.Call) bool { return c.Method == fakecri.Version }); list >= 0 {
		calls = calls[:list]
	}
	if polls := fakenode.Count(calls, isPoll); polls > 1 {
		t.Errorf("%d polls went by after the exit", polls)
	}
}
