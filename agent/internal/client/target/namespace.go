package target

import (
	"context"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/agent/internal/client/internal/phrase"
	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causeAPIUnavailable       reconcile.Cause = "APIUnavailable"
	causeContentRemains       reconcile.Cause = "ContentRemains"
	causeContentDeletionFails reconcile.Cause = "ContentDeletionFails"
)

func (r *reader) namespace(ctx context.Context) error {
	namespace, getErr := r.clients.Core.Namespaces().Get(ctx, r.Name, metav1.GetOptions{})
	if getErr != nil && !apierrors.IsForbidden(getErr) {
		return getErr
	}
	if err := r.readPods(ctx, r.Name, metav1.ListOptions{}, func(*corev1.Pod) bool { return true }); err != nil {
		return err
	}
	switch pods := phrase.Count(len(r.Pods), "pod"); {
	case getErr != nil:
		r.say("It has %s.", pods)
		r.noteUnread("Whether the namespace is being deleted, and what else holds it, is missing", "get namespaces", getErr)
	case namespace.DeletionTimestamp == nil:
		r.say("It is not being deleted, and has %s.", pods)
	default:
		r.say("It is Terminating, since %s, and has %s left.", timeOf(*namespace.DeletionTimestamp), pods)
		r.findWhatHolds(namespace)
	}
	return nil
}

// findWhatHolds goes by the conditions of pkg/controller/namespace/deletion.
func (r *reader) findWhatHolds(namespace *corev1.Namespace) {
	said := map[corev1.NamespaceConditionType]string{}
	for _, c := range namespace.Status.Conditions {
		if c.Status == corev1.ConditionTrue {
			said[c.Type] = c.Message
		}
	}
	if message := text.Sentences(said[corev1.NamespaceDeletionDiscoveryFailure], said[corev1.NamespaceDeletionGVParsingFailure]); message != "" {
		r.find(platform(reconcile.DeletionBlocked, causeAPIUnavailable),
			text.Sentences("Kubernetes cannot make sure that the namespace is empty, because an API does not answer.", says(message)),
			"Repair the service behind that API, or delete its APIService if it is gone for good. To see which is not available, run:", "kubectl get apiservices")
	}
	if message := said[corev1.NamespaceDeletionContentFailure]; message != "" {
		r.find(platform(reconcile.DeletionBlocked, causeContentDeletionFails), text.Sentences("Kubernetes cannot delete some of what is in the namespace.", says(message)),
			"A webhook whose service is gone is a common cause. To list the webhooks, run:", "kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations")
	}
	if message := said[corev1.NamespaceContentRemaining]; message != "" {
		r.findContent(message, said[corev1.NamespaceFinalizersRemaining])
	}
	r.findFinalizers(namespace)

	var foreign []string
	for _, finalizer := range namespace.Spec.Finalizers {
		if finalizer != corev1.FinalizerKubernetes {
			foreign = append(foreign, string(finalizer))
		}
	}
	switch {
	case r.now.Sub(namespace.DeletionTimestamp.Time) < controllerTime:
	case len(foreign) > 0:
		report := platform(reconcile.DeletionBlocked, causeFinalizerNotRemoved)
		report.Concerns.Finalizers = foreign
		r.find(report, "The namespace cannot go while its spec has "+words.Named("finalizer", foreign)+".",
			"See the controller behind each. Only the namespace's finalize subresource can remove one. To see them, run:", r.kubectl("get", "-o", "yaml"))
	case len(r.Findings) == 0 && !slices.ContainsFunc(r.Pods, func(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil }):
		r.findSilentController(reconcile.DeletionBlocked, "The namespace's controller has not said what it waits for.")
	}
}

var remainingResource = regexp.MustCompile(`([a-z0-9][a-z0-9.-]*) has \d+ resource instances`)

func (r *reader) findContent(remaining, finalizers string) {
	var resources []string
	for _, match := range remainingResource.FindAllStringSubmatch(remaining, 10) {
		resources = append(resources, strings.TrimSuffix(match[1], "."))
	}
	facts := text.Sentences("The namespace cannot go until it is empty.", says(strings.TrimSuffix(remaining+". "+finalizers, ". ")))
	step, command := "To see its conditions, run:", r.kubectl("describe")
	if len(resources) > 0 {
		step = "See the controller behind each finalizer. Do not force the namespace's own deletion, which leaves those objects behind. To see what is left, run:"
		command = text.CommandLine("kubectl", "get", strings.Join(resources, ","), "-n", r.Name, "-o", "custom-columns=KIND:.kind,NAME:.metadata.name,FINALIZERS:.metadata.finalizers")
	}
	if slices.Equal(resources, []string{"pods"}) {
		step = "Free its pods. To see them all, run:"
	}
	r.find(workload(reconcile.DeletionBlocked, causeContentRemains), facts, step, command)
}
