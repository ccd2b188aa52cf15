package kube

import (
	"context"
	"errors"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/reconcile"
)

// ErrRefused says that a disruption budget does not allow the eviction now.
var ErrRefused = errors.New("a PodDisruptionBudget refuses it")

// optionalRights are those that the base role lacks. Each has a component named after the action.
var optionalRights = map[reconcile.Action]authorizationv1.ResourceAttributes{
	reconcile.ActionEvict:  {Verb: "create", Resource: "pods", Subresource: "eviction"},
	reconcile.ActionDelete: {Verb: "delete", Resource: "pods"},
}

// CheckRight returns an error that names the missing component, if the action needs a right that the
// agent lacks in the namespace, which is empty for all of them.
func (c *Client) CheckRight(ctx context.Context, action reconcile.Action, namespace string) error {
	attributes, optional := optionalRights[action]
	if !optional {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	attributes.Namespace = namespace
	review, err := c.api.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx,
		&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &attributes}}, metav1.CreateOptions{})
	if err != nil || review.Status.Allowed {
		return err
	}
	return fmt.Errorf("it lacks the right to %s pods: add the Kustomize component deploy/components/%[1]s, or set the rule to Act in the Helm chart's values", action)
}

// Evict evicts the pod through the Eviction API.
func (c *Client) Evict(ctx context.Context, pod *corev1.Pod) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := c.api.CoreV1().Pods(pod.Namespace).EvictV1(ctx, &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
		DeleteOptions: metav1.NewPreconditionDeleteOptions(string(pod.UID)),
	})
	if cause, ok := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause); ok {
		return fmt.Errorf("%w: %s", ErrRefused, cause.Message)
	}
	return err
}

// ForceDelete deletes the pod with grace 0.
func (c *Client) ForceDelete(ctx context.Context, pod *corev1.Pod) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	options := metav1.NewDeleteOptions(0)
	options.Preconditions = metav1.NewUIDPreconditions(string(pod.UID))
	if err := c.api.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *options); !apierrors.IsNotFound(err) {
		return err
	}
	return nil
}
