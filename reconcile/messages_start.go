package reconcile

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

func describeInitSkipped(s subject) description {
	return description{
		problem: fmt.Sprintf("The kubelet started %s in a new sandbox in which %s never ran. Whatever that sets up in the sandbox, such as network rules, is missing.",
			plural("container", namesOf(s.related)), s.named("init container")),
		nextStep: "Delete the pod, so that its replacement starts from the beginning:",
		command:  s.kubectl("delete pod"),
	}
}

func describeStartStalled(s subject) (d description) {
	c := s.containers[0]
	switch s.cause {
	case causeContainerNotStarted:
		d.problem = "Container " + c.Name + " should have been started by now."
	case causeContainerNotRestarted:
		d.problem = fmt.Sprintf("Container %s exited with code %d and its back-off is over, so it should have been restarted by now.", c.Name, c.newest().ExitCode)
	case causeStartupProbeOverdue:
		d.problem = fmt.Sprintf("The startup probe of sidecar %s has used up its %d s, but the kubelet has neither restarted that sidecar nor started the next container.", c.Name, s.seconds)
	}
	d.problem += " The kubelet gives no reason."
	d.nextStep = "Check that the kubelet is running. Then delete the pod, or first read the kubelet's log on the node:"
	d.command = s.kubeletLog()
	return d
}

func describeRolloutBlocked(s subject) (d description) {
	set := s.lookups.Owner.StatefulSet
	d.problem = fmt.Sprintf("StatefulSet %s is rolling out revision %s, but will not replace this pod of revision %s until it is Ready.",
		set.Name, quote(set.Status.UpdateRevision), quote(s.pod.Pod.Labels[appsv1.StatefulSetRevisionLabel]))
	if s.cause == causeOutdatedPodNotScheduled {
		d.problem += " The pod was never scheduled."
		if said := s.pod.condition(corev1.PodScheduled).Message; said != "" {
			d.problem += " The scheduler says: " + quote(said) + "."
		}
	}
	d.nextStep = "A StatefulSet that is created with podManagementPolicy: Parallel does not wait like this, but that field cannot be changed later. " +
		"Delete the pod, and it comes back on the new revision:"
	d.command = s.kubectl("delete pod")
	return d
}

func describeGroupBelowMinimum(s subject) description {
	job := s.lookups.Owner.Job
	ready, succeeded := availablePods(job)
	return description{
		problem: fmt.Sprintf("Job %s needs a minimum of %d pods, but has %d running and ready, and %d completed.",
			job.Name, s.pod.options.minAvailable, ready, succeeded),
		nextStep: "Find its pods that are Pending or not Ready:",
		command:  fmt.Sprintf("kubectl get pods -n %s -l %s=%s", quote(s.pod.Pod.Namespace), batchv1.JobNameLabel, job.Name),
	}
}
