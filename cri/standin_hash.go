package cri

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
	"k8s.io/utils/dump"
)

// annotationHash is how the kubelet tells whether a running container still fits its spec. One that does
// not is killed, preStop hook and all, and started again.
const annotationHash = "io.kubernetes.container.hash"

// hashedParts are what kubelets hash of a container: name and image from 1.31, and all of it before.
var hashedParts = []func(*corev1.Container) ([]byte, error){
	func(c *corev1.Container) ([]byte, error) {
		return json.Marshal(map[string]string{"name": c.Name, "image": c.Image})
	},
	func(c *corev1.Container) ([]byte, error) { return json.Marshal(c) },
}

// kubeletHash returns the hash for a container that the kubelet never created, so has none to copy.
// The way to compute it is private to the kubelet, so one is used only if it explains a sibling's hash.
func kubeletHash(pod *corev1.Pod, name string, siblings []*runtimeapi.Container) (hash string, known bool) {
	for _, part := range hashedParts {
		hashes := map[string]string{}
		for i := range pod.Spec.Containers {
			if data, err := part(&pod.Spec.Containers[i]); err == nil {
				sum := fnv.New32a()
				sum.Write([]byte(dump.ForHash(data)))
				hashes[pod.Spec.Containers[i].Name] = strconv.FormatUint(uint64(sum.Sum32()), 16)
			}
		}
		if slices.ContainsFunc(siblings, func(c *runtimeapi.Container) bool {
			computed, regular := hashes[c.GetMetadata().GetName()]
			return regular && computed == c.GetAnnotations()[annotationHash]
		}) {
			return hashes[name], true
		}
	}
	return "", false
}
