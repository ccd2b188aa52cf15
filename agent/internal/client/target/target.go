// Package target reads the workload, node or namespace that explain is asked about: its pods, and what is wrong
// with it that none of them shows.
package target

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/agent/internal/client/internal/paged"
	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/agent/internal/client/unseen"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// These stand in the place of a rule, as do those of package unseen.
const (
	rulePodsNotCreated  reconcile.Rule = "PodsNotCreated"
	ruleJobFailed       reconcile.Rule = "JobFailed"
	ruleRolloutStalled  reconcile.Rule = "RolloutStalled"
	ruleDrainUnfinished reconcile.Rule = "DrainUnfinished"
	ruleNodeFault       reconcile.Rule = "NodeFault"
)

// controllerTime is how long a controller may take to answer a change.
const controllerTime = 30 * time.Second

// Ref names an object.
type Ref struct {
	Kind Kind `json:"kind"`
	// Namespace is empty for a node or a namespace.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// NewRef ignores the namespace for a kind that has none, as kubectl does.
func NewRef(kind Kind, namespace, name string) Ref {
	if kind == Node || kind == Namespace {
		namespace = ""
	}
	return Ref{kind, namespace, name}
}

// String is "Job batch/report" or "Node worker-1".
func (r Ref) String() string {
	if r.Namespace == "" {
		return string(r.Kind) + " " + r.Name
	}
	return string(r.Kind) + " " + r.Namespace + "/" + r.Name
}

// kubectl returns a command about the object.
func (r Ref) kubectl(verb string, arguments ...string) string {
	if r.Namespace == "" {
		return text.CommandLine(append([]string{"kubectl", verb, r.Kind.Word(), r.Name}, arguments...)...)
	}
	return words.Kubectl(verb, r.Kind.Word(), r.Namespace, r.Name, arguments...)
}

// Object is what can be said of an object itself. Its text is safe to print.
type Object struct {
	Ref
	// Summary says in sentences what state it is in.
	Summary  string             `json:"summary"`
	Findings []reconcile.Report `json:"findings"`
}

// State is an object with its pods.
type State struct {
	Object
	// Pods are trimmed.
	Pods []*corev1.Pod
	// FailuresCount says that a pod which has failed is part of the answer. Otherwise it is only a record.
	FailuresCount bool
	// Notes name what could not be read.
	Notes []string
}

// NotFoundError says that the object does not exist.
type NotFoundError struct{ Ref }

func (e *NotFoundError) Error() string { return "there is no " + e.String() }

// Read is for any kind but Pod.
func Read(ctx context.Context, clients unseen.Clients, ref Ref, now time.Time) (State, error) {
	r := &reader{clients: clients, now: now, State: State{Object: Object{Ref: ref, Findings: []reconcile.Report{}}}}
	read, known := map[Kind]func(context.Context) error{
		Job: r.job, CronJob: r.cronJob, Deployment: r.deployment, ReplicaSet: r.replicaSet,
		StatefulSet: r.statefulSet, DaemonSet: r.daemonSet, Node: r.node, Namespace: r.namespace,
	}[ref.Kind]
	if !known {
		return State{}, fmt.Errorf("%s has no pods to go down to", ref)
	}
	switch err := read(ctx); {
	case apierrors.IsNotFound(err):
		return State{}, &NotFoundError{ref}
	case err != nil:
		return State{}, fmt.Errorf("reading %s: %w", ref, err)
	}
	return r.State, nil
}

type reader struct {
	State
	clients unseen.Clients
	now     time.Time
}

func (r *reader) say(format string, args ...any) {
	r.Summary = text.Sentences(r.Summary, text.Printable(fmt.Sprintf(format, args...)))
}

func (r *reader) find(report reconcile.Report, facts, step, command string) {
	r.Findings = append(r.Findings, words.Say(report, facts, step, command))
}

// noteUnread says what is missing because a read has failed.
func (r *reader) noteUnread(missing, request string, err error) {
	why := "the request to " + request + " failed (" + words.Quote(err.Error()) + ")"
	if apierrors.IsForbidden(err) {
		why = "you lack the right to " + request
	}
	if note := missing + ", because " + why + "."; !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

func (r *reader) readPods(ctx context.Context, namespace string, options metav1.ListOptions, belongs func(*corev1.Pod) bool) error {
	return paged.Each(ctx, r.clients.Core.Pods(namespace).List, options, func(pod *corev1.Pod) {
		if belongs(pod) {
			r.Pods = append(r.Pods, unseen.Trim(pod))
		}
	})
}

// readPodsOf reads the pods that the object controls. Its selector alone may also match those of others.
func (r *reader) readPodsOf(ctx context.Context, owner metav1.Object, selector *metav1.LabelSelector) error {
	return r.readPods(ctx, r.Namespace, selecting(selector), func(pod *corev1.Pod) bool { return metav1.IsControlledBy(pod, owner) })
}

func selecting(selector *metav1.LabelSelector) metav1.ListOptions {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return metav1.ListOptions{} // The owner references still tell.
	}
	return metav1.ListOptions{LabelSelector: parsed.String()}
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

func workload(rule reconcile.Rule, cause reconcile.Cause) reconcile.Report {
	return reconcile.Report{Rule: rule, Cause: cause, Responsible: reconcile.ResponsibleWorkload}
}

func platform(rule reconcile.Rule, cause reconcile.Cause) reconcile.Report {
	return reconcile.Report{Rule: rule, Cause: cause, Responsible: reconcile.ResponsiblePlatform}
}

func timeOf(t metav1.Time) string { return t.UTC().Format("2006-01-02 15:04:05 MST") }

// says quotes Kubernetes, if that has said anything.
func says(message string) string {
	if message == "" {
		return ""
	}
	return "Kubernetes says: " + words.Quote(message) + "."
}
