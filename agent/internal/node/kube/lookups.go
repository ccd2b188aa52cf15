package kube

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/internal/trim"
	"github.com/podmedic/podmedic/reconcile"
)

// Lease reads the node's Lease.
func (c *Client) Lease(ctx context.Context) (*coordinationv1.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return c.api.CoordinationV1().Leases(corev1.NamespaceNodeLease).Get(ctx, c.node, metav1.GetOptions{})
}

// KubeletVersion reads the version that the node reports.
func (c *Client) KubeletVersion(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	node, err := c.api.CoreV1().Nodes().Get(ctx, c.node, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return node.Status.NodeInfo.KubeletVersion, nil
}

// Owner reads a pod's Job or StatefulSet, trimmed.
func (c *Client) Owner(ctx context.Context, namespace string, controller *metav1.OwnerReference) (*reconcile.Owner, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	owner := &reconcile.Owner{}
	var err error
	switch controller.Kind {
	case "Job":
		job, getErr := c.api.BatchV1().Jobs(namespace).Get(ctx, controller.Name, metav1.GetOptions{})
		if err = getErr; err == nil && job.UID == controller.UID {
			owner.Job = trim.Job(job)
		}
	case "StatefulSet":
		set, getErr := c.api.AppsV1().StatefulSets(namespace).Get(ctx, controller.Name, metav1.GetOptions{})
		if err = getErr; err == nil && set.UID == controller.UID {
			owner.StatefulSet = trim.StatefulSet(set)
			owner.ReadyPods, err = c.readyPods(ctx, set)
		}
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	return owner, nil
}

// readyPods lists the set's pods only if its status cannot say which one a rollout waits on.
func (c *Client) readyPods(ctx context.Context, set *appsv1.StatefulSet) ([]string, error) {
	ready, replicas := set.Status.ReadyReplicas, ptr.Deref(set.Spec.Replicas, 1)
	if ready == 0 || ready+1 >= replicas || set.Spec.PodManagementPolicy == appsv1.ParallelPodManagement {
		return nil, nil
	}
	list := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return c.api.CoreV1().Pods(set.Namespace).List(ctx, options)
	})
	list.PageSize, list.PageBufferSize = 50, 1
	var names []string
	err := list.EachListItem(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(set.Spec.Selector)}, func(object runtime.Object) error {
		pod := object.(*corev1.Pod)
		if metav1.IsControlledBy(pod, set) && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}) {
			names = append(names, pod.Name)
		}
		return nil
	})
	return names, err
}
