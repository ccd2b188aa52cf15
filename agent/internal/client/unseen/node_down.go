package unseen

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// nodeFault is a cause of NodeDown.
type nodeFault reconcile.Cause

const (
	nodeGone        nodeFault = "NodeGone"
	nodeUnreachable nodeFault = "NodeUnreachable"
	nodeNotReady    nodeFault = "NodeNotReady"
)

// onLostNode judges a pod that is Terminating on a node that is down or gone.
func (f *Finder) onLostNode(ctx context.Context, now time.Time, pod *corev1.Pod) []Finding {
	name := pod.Spec.NodeName
	if pod.DeletionTimestamp == nil || name == "" {
		return nil
	}
	n, grace := f.node(ctx, name, checkLostNodes), ptr.Deref(pod.DeletionGracePeriodSeconds, 0)
	// A kubelet that still reports has until the deadline.
	if n.down == "" || (n.down == nodeNotReady && !now.After(pod.DeletionTimestamp.Time)) {
		return nil
	}
	// The pod garbage collector has done the kubelet's part, so the node no longer holds the pod.
	if ended(pod) && grace == 0 && len(pod.Finalizers) > 0 {
		return decide(bareInput(now, pod))
	}
	requested := pod.DeletionTimestamp.Add(-time.Duration(grace) * time.Second)
	// The API server's clock may be ahead of this one.
	due := requested
	if due.After(now) {
		due = now
	}
	return []Finding{{Report: describeNodeDown(pod, n), Since: requested, DueAt: due}}
}

func describeNodeDown(pod *corev1.Pod, n node) reconcile.Report {
	const awaitCollector = "Wait: the pod garbage collector should remove the pod within a minute or two."
	name := pod.Spec.NodeName
	var facts, step, command string
	switch n.down {
	case nodeGone:
		facts, step = fmt.Sprintf("Node %s no longer exists, so no kubelet will finish the deletion.", name), awaitCollector
	case nodeUnreachable:
		facts = fmt.Sprintf("Node %s has stopped reporting, so no kubelet confirms that the pod has stopped.", name)
		step = "Bring the node back. Or, once it is surely off, run:"
		command = text.CommandLine("kubectl", "taint", "node", name, corev1.TaintNodeOutOfService+"=nodeshutdown:NoExecute")
	case nodeNotReady:
		facts = fmt.Sprintf("Node %s is NotReady, and the pod's grace period is over.", name)
		step, command = "To see why the node is NotReady, run:", text.CommandLine("kubectl", "describe", "node", name)
	}
	if n.outOfService {
		facts, step, command = text.Sentences(facts, "The node already has the taint "+corev1.TaintNodeOutOfService+"."), awaitCollector, ""
	}
	if len(pod.Finalizers) > 0 {
		facts = text.Sentences(facts, "The pod also has "+words.Named("finalizer", pod.Finalizers)+".")
	}
	return words.Say(reconcile.Report{
		Rule: NodeDown, Cause: reconcile.Cause(n.down), Responsible: reconcile.ResponsiblePlatform,
		Concerns: reconcile.Concerns{Finalizers: pod.Finalizers, Objects: words.Objects("Node", name)},
	}, facts, step, command)
}
