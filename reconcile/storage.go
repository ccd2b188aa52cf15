package reconcile

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// volumes names those that come from outside the node, and with local also the others. The service
// account's token is left out: nearly every pod has it.
func (p *podModel) volumes(local bool) []string {
	var names []string
	for i := range p.Pod.Spec.Volumes {
		volume := &p.Pod.Spec.Volumes[i]
		token := volume.Projected != nil && strings.HasPrefix(volume.Name, "kube-api-access-")
		if !token && (local || !onNodeAlone(volume)) {
			names = append(names, volume.Name)
		}
	}
	return names
}

func onNodeAlone(v *corev1.Volume) bool {
	return v.EmptyDir != nil || v.HostPath != nil || v.ConfigMap != nil || v.Secret != nil || v.DownwardAPI != nil || v.Projected != nil
}

func (p *podModel) deviceClaims() []string {
	var names []string
	for _, claim := range p.Pod.Spec.ResourceClaims {
		names = append(names, claim.Name)
	}
	// A claim that the scheduler made from an extended resource is not in the spec.
	if claim := p.Pod.Status.ExtendedResourceClaimStatus; claim != nil {
		names = append(names, claim.ResourceClaimName)
	}
	return names
}
