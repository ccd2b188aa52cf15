package target

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/podmedic/podmedic/agent/internal/client/internal/phrase"
	"github.com/podmedic/podmedic/agent/internal/client/internal/words"
	"github.com/podmedic/podmedic/agent/internal/client/unseen"
	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

const causePodsRemain reconcile.Cause = "PodsRemain"

// pressures are the conditions that keep new pods off a node, and can have it evict others.
var pressures = []corev1.NodeConditionType{corev1.NodeMemoryPressure, corev1.NodeDiskPressure, corev1.NodePIDPressure, corev1.NodeNetworkUnavailable}

func (r *reader) node(ctx context.Context) error {
	node, getErr := r.clients.Core.Nodes().Get(ctx, r.Name, metav1.GetOptions{})
	if getErr != nil && !apierrors.IsForbidden(getErr) && !apierrors.IsNotFound(getErr) {
		return getErr
	}
	onNode := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("spec.nodeName", r.Name).String()}
	if err := r.readPods(ctx, metav1.NamespaceAll, onNode, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == r.Name }); err != nil {
		return err
	}
	switch pods := phrase.Count(len(r.Pods), "pod"); {
	// Without a pod, nothing shows that the name is right.
	case getErr != nil && len(r.Pods) == 0:
		return getErr
	case apierrors.IsNotFound(getErr):
		r.say("It no longer exists, but the API still has %s on it.", pods)
	case getErr != nil:
		r.say("It has %s.", pods)
		r.noteUnread("Whether the node is Ready, and whether it is being drained, is missing", "get nodes", getErr)
	default:
		r.say("It has %s.", pods)
		r.findDeletion(node)
		r.findConditions(node)
		r.findDrain(node)
	}
	return nil
}

func (r *reader) findConditions(node *corev1.Node) {
	const step = "To see the node's conditions and Events, run:"
	for _, c := range node.Status.Conditions {
		switch since := " since " + timeOf(c.LastTransitionTime) + "."; {
		case c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue:
			r.say("It is Ready.")
		case c.Type == corev1.NodeReady && c.Status == corev1.ConditionFalse:
			r.find(platform(unseen.NodeDown, "NodeNotReady"), text.Sentences("The node has been NotReady"+since, says(c.Message)), step, r.kubectl("describe"))
		case c.Type == corev1.NodeReady:
			r.find(platform(unseen.NodeDown, "NodeUnreachable"), "The node has not reported"+since+" What the API shows of its pods is as old, and none of them can finish a deletion.",
				"Bring the node back. Or, once it is surely off, run:", r.kubectl("taint", corev1.TaintNodeOutOfService+"=nodeshutdown:NoExecute"))
		case c.Status != corev1.ConditionTrue:
		case c.Type == reconcile.ConditionNodeFault:
			r.find(platform(ruleNodeFault, reconcile.Cause(text.Clip(c.Reason, 64))), "The agent has marked the node"+since+" It says: "+words.Quote(c.Message)+".", step, r.kubectl("describe"))
		case slices.Contains(pressures, c.Type):
			r.find(platform(ruleNodeFault, reconcile.Cause(c.Type)), text.Sentences("The node has had "+string(c.Type)+since, says(c.Message)), step, r.kubectl("describe"))
		}
	}
}

// findDrain follows the filters of kubectl drain.
func (r *reader) findDrain(node *corev1.Node) {
	sign := unseen.DrainSign(node)
	if sign == "" {
		r.say("It is not cordoned, so no drain is under way.")
		return
	}
	var leaving, staying, unmanaged, withData []string
	for _, pod := range r.Pods {
		_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
		controller, name := metav1.GetControllerOfNoCopy(pod), pod.Namespace+"/"+pod.Name
		if static || (controller != nil && controller.Kind == string(DaemonSet) && !ended(pod)) {
			continue
		}
		if pod.DeletionTimestamp != nil {
			leaving = append(leaving, name)
			continue
		}
		staying = append(staying, name)
		if !ended(pod) && controller == nil {
			unmanaged = append(unmanaged, name)
		}
		if !ended(pod) && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil }) {
			withData = append(withData, name)
		}
	}
	if len(leaving)+len(staying) == 0 {
		r.say("It %s, and no pod is left that a drain would remove.", sign)
		return
	}
	facts := []string{"The node " + sign + ", but is not drained."}
	tell := func(before string, names []string, after string) {
		if len(names) > 0 {
			facts = append(facts, before+phrase.Named("pod", names)+after)
		}
	}
	tell("A drain waits for the deletion of ", leaving, ".")
	tell("It has yet to evict ", staying, ".")
	tell("kubectl drain evicts nothing without --force, because no controller would re-create ", unmanaged, ".")
	tell("kubectl drain evicts nothing without --delete-emptydir-data, because of the emptyDir of ", withData, ".")
	r.find(workload(ruleDrainUnfinished, causePodsRemain), text.Sentences(facts...),
		"Each pod's own findings say what holds it. If they have none, it may be that no drain is running, which the API does not record. To try one without evicting anything, run:",
		text.CommandLine("kubectl", "drain", r.Name, "--ignore-daemonsets", "--dry-run=server", "--timeout=10s"))
}
