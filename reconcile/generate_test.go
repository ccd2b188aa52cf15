package reconcile_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"pgregory.net/rapid"

	"github.com/podmedic/podmedic/reconcile"
)

// The generators draw any combination of states, also those that no kubelet would produce.

func pick[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// rarely is true about one time in eight.
func rarely(t *rapid.T, label string) bool {
	return rapid.Uint64().Draw(t, label)*0x9E3779B97F4A7C15>>61 == 7
}

const hostile = "\x1b[2J\r\n\u202e"

func drawContainer(t *rapid.T, name string) corev1.Container {
	c := corev1.Container{Name: name, Image: "app:1", ImagePullPolicy: pick(t, name+" pull policy", corev1.PullIfNotPresent, corev1.PullAlways)}
	if rarely(t, name+" probe") {
		c.LivenessProbe = &corev1.Probe{}
	}
	hook := &corev1.LifecycleHandler{}
	c.Lifecycle = pick(t, name+" hooks", nil, &corev1.Lifecycle{PreStop: hook}, &corev1.Lifecycle{PostStart: hook, PreStop: hook})
	return c
}

// drawSpec draws a pod whose containers are named after their roles.
func drawSpec(t *rapid.T) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "default", Name: "db-0", UID: "uid",
			Labels:      map[string]string{appsv1.StatefulSetRevisionLabel: "old"},
			Annotations: map[string]string{reconcile.AnnotationSidecars: "declared"},
		},
		Spec: corev1.PodSpec{
			RestartPolicy:                 pick(t, "restartPolicy", corev1.RestartPolicyNever, corev1.RestartPolicyOnFailure, corev1.RestartPolicyAlways),
			TerminationGracePeriodSeconds: ptr.To(pick[int64](t, "grace", 30, 0, 3600, 1<<62)),
			Containers:                    []corev1.Container{drawContainer(t, "main"), drawContainer(t, "declared")},
		},
	}
	if pick(t, "init", false, true) {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Name: "init", Image: "app:1"})
	}
	if pick(t, "native", false, true) {
		native := drawContainer(t, "native")
		native.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, native)
	}
	if kind := pick(t, "owner", "ReplicaSet", "StatefulSet", "Job", "", "Workflow"); kind != "" {
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: kind, Name: "db", Controller: ptr.To(true)}}
		if kind == "Job" {
			pod.OwnerReferences[0].APIVersion = "batch/v1"
		}
	}
	if pod.Spec.RestartPolicy == corev1.RestartPolicyNever && pick(t, "count", false, true) {
		pod.Annotations[reconcile.AnnotationSidecarExit] = "Count"
	}
	return pod
}

func drawJob(t *rapid.T) *batchv1.Job {
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: "db"},
		Spec: batchv1.JobSpec{
			BackoffLimit:     ptr.To(pick[int32](t, "backoffLimit", 6, 1, 0)),
			PodFailurePolicy: pick(t, "podFailurePolicy", nil, nil, &batchv1.PodFailurePolicy{}),
		},
		Status: batchv1.JobStatus{Failed: pick[int32](t, "failed pods", 0, 1)},
	}
}

func everyRuleActs() reconcile.Policy {
	policy := reconcile.Policy{Rules: map[reconcile.Rule]reconcile.RulePolicy{}}
	for _, rule := range reconcile.Rules() {
		policy.Rules[rule.Rule] = reconcile.RulePolicy{Mode: reconcile.ModeAct}
	}
	return policy
}

// drawInput draws a pod in any state, on which nothing forbids a remedy.
func drawInput(t *rapid.T) reconcile.Input {
	in := reconcile.Input{
		Now: start, Pod: drawSpec(t), Gone: rarely(t, "gone"), Policy: everyRuleActs(),
		Node:    reconcile.Node{RuntimeName: pick(t, "runtime", "containerd", "containerd", "cri-o"), RuntimeMatches: true},
		History: reconcile.History{Stops: map[reconcile.ContainerID]reconcile.Stop{}},
		Lookups: reconcile.Lookups{
			KubeletVersion: "v1.30.3",
			Events:         &reconcile.KubeletEvents{Items: []reconcile.KubeletEvent{{Reason: hostile, Warning: true}}},
			Owner: &reconcile.Owner{Job: drawJob(t), StatefulSet: &appsv1.StatefulSet{
				ObjectMeta: metav1.ObjectMeta{Name: "db"},
				Spec:       appsv1.StatefulSetSpec{UpdateStrategy: appsv1.StatefulSetUpdateStrategy{Type: appsv1.RollingUpdateStatefulSetStrategyType}},
				Status:     appsv1.StatefulSetStatus{UpdateRevision: "new"},
			}},
		},
	}
	// With the first rules out of the way, the later ones get their turn too.
	for _, rule := range reconcile.Rules()[:pick(t, "disabled rules", 0, 0, 0, 1, 5, 8)] {
		in.Policy.Rules[rule.Rule] = reconcile.RulePolicy{Mode: reconcile.ModeDisabled}
	}
	pod := in.Pod
	pod.Status.Phase = pick(t, "phase", corev1.PodRunning, corev1.PodRunning, corev1.PodPending, corev1.PodSucceeded)
	if pick(t, "deleted", false, false, true) {
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = &metav1.Time{Time: start}, ptr.To(pick[int64](t, "deletion grace", 30, 0))
		pod.Finalizers = pick(t, "finalizers", nil, []string{hostile})
	}
	if rarely(t, "group") {
		pod.Annotations[reconcile.AnnotationMinAvailable] = "2"
	}
	if rarely(t, "critical") {
		pod.Spec.Priority = ptr.To[int32](2_000_001_000)
	}

	sandboxes := []reconcile.Sandbox{{ID: "new", Attempt: 1, CreatedAt: start, Ready: !rarely(t, "sandbox down")}, {ID: "old"}}
	if rarely(t, "held name") {
		sandboxes[0].HeldNames = []reconcile.HeldName{{ID: "holder", Sidecar: pod.Spec.Containers[0].Name}}
	}
	if rarely(t, "tight memory") {
		pod.Spec.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("16Mi")}}
	}
	initializing := pod.DeletionTimestamp != nil && pick(t, "initializing", true, false)
	for i, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if initializing && i == len(pod.Spec.InitContainers) {
			break
		}
		status := corev1.ContainerStatus{Name: c.Name, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}}
		for attempt := range pick[uint32](t, c.Name+" instances", 1, 1, 0, 2) {
			instance := drawInstance(t, c.Name, attempt)
			instance.CreatedAt = start.Add(time.Duration(i+int(attempt)) * time.Second)
			at := pick(t, "sandbox", 0, 0, 0, 1)
			sandboxes[at].Containers = append(sandboxes[at].Containers, instance)
			in.History.Stops[instance.ID] = pick(t, "stops", reconcile.Stop{}, reconcile.Stop{}, reconcile.Stop{InFlight: true}, reconcile.Stop{Ended: 1}, reconcile.Stop{Ended: 2})
			if rarely(t, "claimed") {
				pod.Annotations[reconcile.AnnotationPreStopClaimed] += "," + string(instance.ID)
			}
			if pick(t, "seen", true, true, !initializing) && !rarely(t, "unseen") {
				status.ContainerID = "c://" + string(instance.ID)
				status.State = pick(t, "API state", corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}, corev1.ContainerState{
					Terminated: &corev1.ContainerStateTerminated{ExitCode: instance.ExitCode, FinishedAt: metav1.NewTime(start.Add(-time.Hour))},
				}, status.State)
			}
		}
		if last := instancesOf(reconcile.Input{Runtime: reconcile.NewRuntimePod(sandboxes)}, c.Name); len(last) > 0 && !initializing && c.Name != "init" && pick(t, "in step", true, false) {
			status = statusOf(last[0])
		}
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
	}
	in.Runtime = reconcile.NewRuntimePod(sandboxes)
	return in
}

func drawInstance(t *rapid.T, name string, attempt uint32) reconcile.Container {
	c := reconcile.Container{ID: reconcile.ContainerID(fmt.Sprint(name, "-", attempt)), Name: name, Attempt: attempt, Images: []string{"app:1"}}
	c.State = pick(t, name+" state", reconcile.StateExited, reconcile.StateRunning, reconcile.StateExited, reconcile.StateRunning, reconcile.StateCreated, reconcile.StateUnknown)
	if c.State == reconcile.StateExited {
		c.ExitCode = pick[int32](t, "exit code", 0, 1)
	}
	c.StandIn = name == "declared" && attempt > 0 && pick(t, "stand-in", true, false)
	return c
}

// drawTroubles adds what keeps pods from starting or ending: reasons, warnings, the node's state and an earlier finding.
func drawTroubles(t *rapid.T, in *reconcile.Input) {
	message := func() string {
		return pick(t, "message", "", `secret "a" not found`, `for volume "data" : references non-existent secret key: a`, "unmounted volumes=[data]: ",
			"Volume is already used by pod(s) a", "Failed to pull image", "couldn't find key a in Secret a/a", strings.Repeat("long ", 500)) + pick(t, "tail", "", hostile)
	}
	pod := in.Pod
	pod.Spec.NodeName = "node1"
	pod.Spec.Volumes = pick(t, "volumes", nil, []corev1.Volume{{Name: "data"}})
	pod.Spec.ResourceClaims = pick(t, "claims", nil, nil, []corev1.PodResourceClaim{{Name: "gpu", ResourceClaimTemplateName: new("gpu")}})
	pod.Spec.ReadinessGates = pick(t, "gates", nil, []corev1.PodReadinessGate{{ConditionType: hostile}})
	pod.Spec.Containers[0].StartupProbe = pick(t, "startup probe", nil, &corev1.Probe{})
	pod.Spec.Containers[0].ReadinessProbe = pick(t, "readiness probe", nil, &corev1.Probe{})
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		status.RestartCount, status.Ready = pick[int32](t, "restarts", 0, 3), pick(t, "ready", false, true)
		status.LastTerminationState.Terminated = pick(t, "last state", nil, &corev1.ContainerStateTerminated{ExitCode: 1, Reason: pick(t, "end", "Error", "StartError", "OOMKilled"), Message: message()})
		if status.State.Waiting != nil {
			status.State.Waiting = &corev1.ContainerStateWaiting{Message: message(), Reason: pick(t, "waiting",
				"", "", "CrashLoopBackOff", "ErrImagePull", "CreateContainerConfigError", "RunContainerError", "PostStartHookError", hostile)}
		}
	}
	in.Lookups.Events = &reconcile.KubeletEvents{}
	for range pick(t, "Events", 0, 1, 3) {
		in.Lookups.Events.Items = append(in.Lookups.Events.Items, reconcile.KubeletEvent{
			Reason:  pick(t, "reason", "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "Failed", "Pulling", "Started", "SandboxChanged", "FailedPostStartHook", hostile),
			Message: message(), Container: pick(t, "about", "", "main", "unknown"), Warning: pick(t, "warning", true, false), LastSeen: start.Add(day), Count: 2,
		})
	}
	in.Lookups.Host = pick(t, "host", nil, &reconcile.Host{SandboxBegunAt: start}, &reconcile.Host{
		NetworkFault: hostile, Mounts: []reconcile.Mount{{Name: hostile}}, Unkillable: []reconcile.Process{{Container: "main-0", Name: hostile}},
	})
	in.Runtime = pick(t, "runtime", in.Runtime, in.Runtime, reconcile.RuntimePod{}, reconcile.RuntimePod{Unreadable: reconcile.UnreadableNoAccess})
	in.FromTimestamps = pick(t, "single look", false, true)
	if rule := pick(t, "earlier rule", reconcile.Rules()...); pick(t, "marked", false, true) {
		earlier := []reconcile.Report{{
			Rule: rule.Rule, Cause: pick(t, "earlier cause", rule.Causes...), Message: "Words.",
			Concerns: reconcile.Concerns{Containers: pick(t, "earlier containers", nil, []string{"main"}, []string{"unknown"})},
		}}
		data, _ := json.Marshal(earlier)
		pod.Status.Conditions = []corev1.PodCondition{
			{Type: reconcile.ConditionStuck, Status: corev1.ConditionTrue, Message: reconcile.StuckMessage(earlier)},
			{Type: reconcile.ConditionFindings, Status: corev1.ConditionTrue, Message: string(data)},
		}
	}
}

// drawHealthy draws a pod that is starting or running as it should, with the API in step.
func drawHealthy(t *rapid.T) reconcile.Input {
	in := reconcile.Input{Now: start, Pod: drawSpec(t), Policy: everyRuleActs(), Node: reconcile.Node{RuntimeName: pick(t, "runtime", "containerd", "containerd", "cri-o"), RuntimeMatches: true}}
	status := &in.Pod.Status
	status.Phase = corev1.PodRunning
	status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	sandbox := reconcile.Sandbox{ID: "sandbox", Ready: true}
	for i, c := range slices.Concat(in.Pod.Spec.InitContainers, in.Pod.Spec.Containers) {
		instance := reconcile.Container{ID: reconcile.ContainerID(c.Name), Name: c.Name, State: reconcile.StateRunning, CreatedAt: start.Add(time.Duration(i) * time.Second)}
		shown := corev1.ContainerStatus{Name: c.Name, ContainerID: "c://" + c.Name, Started: ptr.To(true), State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}
		// The kubelet waits here for a slow init container or a long postStart hook.
		inHook := c.Lifecycle != nil && c.Lifecycle.PostStart != nil
		slow := (c.Name == "init" || inHook) && pick(t, c.Name+" slow", false, true)
		if c.Name == "init" && !slow {
			instance.State, shown.State = reconcile.StateExited, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		}
		sandbox.Containers = append(sandbox.Containers, instance)
		if !slow || !inHook {
			status.ContainerStatuses = append(status.ContainerStatuses, shown)
		}
		if slow {
			status.Phase = corev1.PodPending
			break
		}
	}
	in.Runtime = reconcile.NewRuntimePod([]reconcile.Sandbox{sandbox})
	return in
}

// later returns the input after its state has held for a time, under a healthy kubelet.
func later(in reconcile.Input, d time.Duration) reconcile.Input {
	// Two steps, since one clock may start only once another has run.
	for _, step := range []time.Duration{d / 2, d / 2} {
		in.History.Clocks = reconcile.Decide(in).Clocks
		in.Now = in.Now.Add(step)
		in.Lookups.Lease = &reconcile.Lease{RenewedAt: in.Now}
	}
	return in
}
