package target

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/podmedic/podmedic/agent/internal/client/internal/paged"
	"github.com/podmedic/podmedic/agent/internal/client/internal/phrase"
	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const (
	causeQuotaExceeded    reconcile.Cause = "QuotaExceeded"
	causeCreationRefused  reconcile.Cause = "CreationRefused"
	causeControllerSilent reconcile.Cause = "ControllerSilent"

	reasonFailedCreate = "FailedCreate"
)

// findShortfall says why the owner has fewer pods than it wants, if that is known. It reports whether it has found why.
func (r *reader) findShortfall(ctx context.Context, ref Ref, owner metav1.Object, wanted int32) bool {
	var live int32
	var newest time.Time
	for _, pod := range r.Pods {
		if !metav1.IsControlledBy(pod, owner) {
			continue
		}
		if !ended(pod) && pod.DeletionTimestamp == nil {
			live++
		}
		if pod.CreationTimestamp.After(newest) {
			newest = pod.CreationTimestamp.Time
		}
	}
	if live >= wanted || owner.GetDeletionTimestamp() != nil {
		return false
	}
	// A pod that came later shows that the refusal is over.
	refusal := r.lastWarning(ctx, owner, newest, reasonFailedCreate)
	if refusal != nil {
		r.findRefusal(ref, "a pod", refusal.Message)
	}
	return refusal != nil
}

// findSilence is for an owner that wants pods and has none, when nothing else says why.
func (r *reader) findSilence(ref Ref, owner metav1.Object, wanted int32) {
	if wanted <= 0 || owner.GetDeletionTimestamp() != nil || r.now.Sub(owner.GetCreationTimestamp().Time) < controllerTime ||
		slices.ContainsFunc(r.Pods, func(pod *corev1.Pod) bool {
			return (ref == r.Ref || metav1.IsControlledBy(pod, owner)) && (!ended(pod) || pod.DeletionTimestamp != nil)
		}) {
		return
	}
	facts := fmt.Sprintf("%s %s wants %s and has none", ref.Kind, ref.Name, phrase.Count(int(wanted), "pod"))
	// With a read missing, the controller may well have spoken.
	if len(r.Notes) > 0 {
		r.say("%s.", facts)
		return
	}
	r.findSilentController(rulePodsNotCreated, facts+", and its controller has not said why.")
}

func (r *reader) findSilentController(rule reconcile.Rule, facts string) {
	r.find(platform(rule, causeControllerSilent), facts, "Check that kube-controller-manager runs. While it does, it renews its Lease every few seconds:",
		"kubectl describe lease -n kube-system kube-controller-manager")
}

// findRefusal is for a controller to which the API server has refused what, such as "a pod".
func (r *reader) findRefusal(ref Ref, what, message string) {
	facts := text.Sentences(fmt.Sprintf("%s %s cannot create %s.", ref.Kind, ref.Name, what), says(strings.TrimPrefix(message, "Error creating: ")))
	report := workload(rulePodsNotCreated, causeCreationRefused)
	report.Concerns.Objects = words.Objects(string(ref.Kind), ref.Name)
	// These are the words of the ResourceQuota admission plugin.
	if strings.Contains(message, "exceeded quota") {
		report.Cause = causeQuotaExceeded
		r.find(report, facts, "Ask for less, end other work in the namespace, or have the quota raised. To see what is used, run:",
			text.CommandLine("kubectl", "describe", "resourcequota", "-n", ref.Namespace))
		return
	}
	step := "Correct what that names, in the template or in the namespace. The controller keeps trying."
	if ref.Kind == Job {
		step += " A Job's template cannot be changed, so for that, create the Job again."
	}
	r.find(report, facts, step+" To see the template, run:", ref.kubectl("get", "-o", "yaml"))
}

// lastWarning returns the object's newest Warning that has one of the reasons, unless that is from before the time.
func (r *reader) lastWarning(ctx context.Context, object metav1.Object, notBefore time.Time, reasons ...string) *corev1.Event {
	var last *corev1.Event
	options := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("involvedObject.uid", string(object.GetUID())).String()}
	err := paged.Each(ctx, r.clients.Core.Events(object.GetNamespace()).List, options, func(e *corev1.Event) {
		if e.InvolvedObject.UID == object.GetUID() && e.Type == corev1.EventTypeWarning && slices.Contains(reasons, e.Reason) && !lastSeen(e).Before(notBefore) {
			last, notBefore = e.DeepCopy(), lastSeen(e)
		}
	})
	if err != nil {
		r.noteUnread("What its controller says is missing", "list events", err)
	}
	if last != nil {
		last.Message = strings.TrimPrefix(last.Message, "(combined from similar events): ")
	}
	return last
}

// lastSeen reads the fields of both Event APIs.
func lastSeen(e *corev1.Event) time.Time {
	switch {
	case e.Series != nil:
		return e.Series.LastObservedTime.Time
	case e.LastTimestamp.IsZero():
		return e.EventTime.Time
	}
	return e.LastTimestamp.Time
}
