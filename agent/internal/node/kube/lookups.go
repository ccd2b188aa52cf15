package kube

import (
	"context"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podmedic/podmedic/agent/internal/owner"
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
	return owner.Clients{Core: c.api.CoreV1(), Apps: c.api.AppsV1(), Batch: c.api.BatchV1()}.Read(ctx, namespace, controller)
}
