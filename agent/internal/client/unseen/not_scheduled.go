package unseen

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causeUnschedulable   reconcile.Cause = "Unschedulable"
	causeSchedulingGated reconcile.Cause = "SchedulingGated"
	causeNoScheduler     reconcile.Cause = "NoScheduler"
)

// schedulingTime is how long it is normal for a pod to have no node.
const schedulingTime = 30 * time.Second

// notScheduled judges a pod that has no node.
func notScheduled(pod *corev1.Pod) []Finding {
	if pod.DeletionTimestamp != nil || ended(pod) {
		return nil
	}
	found := Finding{Since: pod.CreationTimestamp.Time, DueAt: pod.CreationTimestamp.Add(schedulingTime), Stated: true}
	switch verdict := conditionOf(pod, corev1.PodScheduled); {
	case len(pod.Spec.SchedulingGates) > 0:
		found.Report = describeGates(pod)
	// The API server writes the condition of a gated pod, and it stays until a scheduler has looked.
	case verdict.Status == corev1.ConditionFalse && verdict.Reason != corev1.PodReasonSchedulingGated:
		found.Report = describeUnschedulable(pod, verdict)
	default:
		found.Report, found.Stated = describeNoScheduler(pod), false
	}
	return []Finding{found}
}

func describeGates(pod *corev1.Pod) reconcile.Report {
	var gates []string
	for _, gate := range pod.Spec.SchedulingGates {
		gates = append(gates, gate.Name)
	}
	return words.Say(reconcile.Report{Rule: NotScheduled, Cause: causeSchedulingGated, Responsible: reconcile.ResponsibleWorkload},
		"The pod is not scheduled, because it has "+words.Named("scheduling gate", gates)+".",
		"See the controller that should remove each gate: it may be holding the pod in a queue. To schedule the pod without its consent, run:",
		words.Kubectl("patch", "pod", pod.Namespace, pod.Name, "--type=merge", "-p", `{"spec":{"schedulingGates":null}}`))
}

func describeUnschedulable(pod *corev1.Pod, verdict corev1.PodCondition) reconcile.Report {
	report := reconcile.Report{Rule: NotScheduled, Cause: causeUnschedulable, Responsible: reconcile.ResponsibleWorkload}
	// What follows the verdict on each node is why preemption does not help, in as many words again.
	said, _, _ := strings.Cut(cmp.Or(verdict.Message, verdict.Reason), " preemption: ")
	facts := "The scheduler has found no node for the pod."
	if said != "" {
		facts += " It says: " + words.Quote(said) + "."
	}
	describe := words.Kubectl("describe", "pod", pod.Namespace, pod.Name)
	switch claims, lower := volumeClaims(pod), strings.ToLower(said); {
	case pod.Status.NominatedNodeName != "":
		report.Concerns.Objects = words.Objects("Node", pod.Status.NominatedNodeName)
		return words.Say(report, facts, "Room is being made on node "+words.Quote(pod.Status.NominatedNodeName)+". To see whether pods there are slow to leave, run:",
			text.CommandLine("kubectl", "get", "pods", "-A", "--field-selector=spec.nodeName="+pod.Status.NominatedNodeName))
	case verdict.Reason == corev1.PodReasonSchedulerError:
		return words.Say(report, facts, "The scheduler has met an error, and tries again. To see each attempt, run:", describe)
	case len(claims) > 0 && (strings.Contains(lower, "persistentvolume") || strings.Contains(lower, "persistent volume") || strings.Contains(lower, "volume node affinity")):
		report.Concerns.Objects = words.Objects("PersistentVolumeClaim", claims...)
		return words.Say(report, facts, "Check that "+words.Named("PersistentVolumeClaim", claims)+" can be bound to storage that a node can reach:",
			describeClaims(pod.Namespace, claims))
	}
	return words.Say(report, facts, "Change what the pod asks for, or add a node that offers it. To see its requests, selectors and tolerations, run:", describe)
}

func volumeClaims(pod *corev1.Pod) []string {
	var claims []string
	for _, volume := range pod.Spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim != nil:
			claims = append(claims, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral != nil:
			claims = append(claims, pod.Name+"-"+volume.Name)
		}
	}
	return claims
}

func describeClaims(namespace string, claims []string) string {
	if len(claims) == 1 {
		return words.Kubectl("describe", "pvc", namespace, claims[0])
	}
	return text.CommandLine("kubectl", "describe", "pvc", "-n", namespace)
}

func describeNoScheduler(pod *corev1.Pod) reconcile.Report {
	report := reconcile.Report{Rule: NotScheduled, Cause: causeNoScheduler, Responsible: reconcile.ResponsiblePlatform}
	scheduler := cmp.Or(pod.Spec.SchedulerName, corev1.DefaultSchedulerName)
	facts := "The pod has no node, and scheduler " + words.Quote(scheduler) + " has not said why."
	// The scheduler writes no condition while it waits, for up to ten minutes, for a volume to be provisioned.
	if claims := volumeClaims(pod); len(claims) > 0 {
		report.Concerns.Objects = words.Objects("PersistentVolumeClaim", claims...)
		return words.Say(report, facts, "Either it does not run, or it waits for the storage of "+words.Named("PersistentVolumeClaim", claims)+". To see whether that is being provisioned, run:",
			describeClaims(pod.Namespace, claims))
	}
	if scheduler == corev1.DefaultSchedulerName {
		return words.Say(report, facts, "Check that kube-scheduler runs. While it does, it renews its Lease every few seconds:",
			"kubectl describe lease -n kube-system kube-scheduler")
	}
	return words.Say(report, facts, "Start a scheduler of that name, or correct spec.schedulerName and create the pod again.", "")
}
