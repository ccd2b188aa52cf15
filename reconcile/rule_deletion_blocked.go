package reconcile

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func deletionBlocked(p *podView, rule RuleInfo) []evidence {
	if !p.deleting() || !p.Runtime.Stopped() {
		return nil
	}
	e := evidence{
		started: p.since("stopped", latest(p.deletionRequested(), p.lastExit())),
		facts:   "The pod is being deleted and nothing of it runs, but ",
	}
	var events []KubeletEvent
	if p.worthLookup(rule.Rule, e.started.Add(rule.After)) {
		events, _ = p.kubeletEvents(e.started)
	}

	finalizers := "finalizer " + listNames(p.Pod.Finalizers)
	// The kubelet's last step is to delete the pod with grace 0.
	if len(p.Pod.Finalizers) > 0 && ptr.Deref(p.Pod.DeletionGracePeriodSeconds, 0) == 0 {
		e.facts += "it is held by " + finalizers + "."
		e.obstacle = "podmedic never removes a finalizer."
		e.advice = "Find out why the controller that owns it has not removed it."
	} else {
		p.blameKubelet(&e, events)
		if len(p.Pod.Finalizers) > 0 {
			e.facts += " It also has " + finalizers + "."
		}
	}
	if warning, ok := lastEvent(events, func(e KubeletEvent) bool { return e.Warning }); ok {
		e.facts += " The kubelet's last warning: " + quote(strings.TrimSuffix(warning.Reason+": "+warning.Message, ": ")) + "."
	}
	return []evidence{e}
}

// blameKubelet names the step of termination that the kubelet has not got past. The steps are: hooks
// and containers, the sandbox and its network, the terminal phase, volumes, the rest.
func (p *podView) blameKubelet(e *evidence, events []KubeletEvent) {
	_, killFailed := lastEvent(events, func(e KubeletEvent) bool { return e.Reason == "FailedKillPod" })
	networkLeft := slices.ContainsFunc(p.Runtime.Previous, func(s Sandbox) bool { return s.NetworkLeft })
	sleeping := filter(p.members, func(m member) bool {
		return m.hasPreStop() && m.Lifecycle.PreStop.Sleep != nil && m.status.State.Running != nil
	})
	// A volume on the node alone can hold the pod only in the last step. Others are never given up.
	unmounting := p.terminal() && !networkLeft
	storage := p.storage(unmounting)
	// CRI does not list a sandbox that is being made, and the kubelet starts the containers in it even
	// if the pod is gone by then. A sandbox that is ready can be stopped, which prevents that.
	mayMakeSandbox := p.Runtime.Active == nil && !p.terminationBegun(events)

	switch {
	case mayMakeSandbox && len(p.Runtime.Previous) == 0:
		e.facts += "the kubelet has not taken the deletion up. It may be waiting for the creation of the pod's sandbox, which has not returned."
		e.advice = "Check that the kubelet is running, and see the runtime's log for a CNI plugin that is slow or hangs."
	case networkLeft && !killFailed:
		e.facts += "the teardown of its network has not finished."
		e.advice = "See the runtime's log for a CNI plugin that is slow or hangs."
	case networkLeft || (killFailed && !p.terminal()):
		e.facts += "the teardown of its network fails."
		e.advice = "Repair the node's CNI plugin; the kubelet keeps trying."
	case len(sleeping) > 0 && p.Runtime.Active != nil:
		e.facts += fmt.Sprintf("the kubelet is sleeping out the preStop sleep of %s (%d s), although that container has exited.",
			sleeping[0].Name, sleeping[0].Lifecycle.PreStop.Sleep.Seconds)
		e.advice = "Wait, or delete the pod with --grace-period=0 --force."
	case unmounting && len(storage) > 0:
		e.facts += "the kubelet has not finished its clean-up, and may be waiting to release " + listNames(storage) + "."
		e.advice = "Look for unmount errors in the logs of the kubelet and the storage driver."
	default:
		e.facts += "the kubelet has not finished its clean-up."
		e.advice = "Check that the kubelet is running, and see its log for this pod."
	}
	if len(storage) > 0 {
		e.obstacle = "podmedic does not force the deletion, because the node may still hold " + listNames(storage) + "."
		return
	}
	if mayMakeSandbox {
		e.obstacle = "podmedic does not force the deletion, because the kubelet could still start the containers in a new sandbox."
		return
	}
	e.remedy = &Remedy{Action: ActionDelete, Step: "stop the sandbox and delete the pod with grace 0"}
}

// storage names the pod's device claims and the volumes that come from outside the node, and with
// local also the others. The service account's token is left out: nearly every pod has it.
func (p *podView) storage(local bool) []string {
	var names []string
	for i := range p.Pod.Spec.Volumes {
		volume := &p.Pod.Spec.Volumes[i]
		token := volume.Projected != nil && strings.HasPrefix(volume.Name, "kube-api-access-")
		if !token && (local || !onNodeAlone(volume)) {
			names = append(names, "volume "+volume.Name)
		}
	}
	for _, claim := range p.Pod.Spec.ResourceClaims {
		names = append(names, "device claim "+claim.Name)
	}
	// A claim that the scheduler made from an extended resource is not in the spec.
	if claim := p.Pod.Status.ExtendedResourceClaimStatus; claim != nil {
		names = append(names, "device claim "+claim.ResourceClaimName)
	}
	return names
}

func onNodeAlone(v *corev1.Volume) bool {
	return v.EmptyDir != nil || v.HostPath != nil || v.ConfigMap != nil || v.Secret != nil || v.DownwardAPI != nil || v.Projected != nil
}
