package snapshot

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// PodRef names a pod. An empty field matches any.
type PodRef struct{ Namespace, Name string }

// ParsePodRef reads NAMESPACE/POD or POD.
func ParsePodRef(argument string) (PodRef, error) {
	namespace, name, qualified := strings.Cut(argument, "/")
	if !qualified {
		namespace, name = "", argument
	}
	if name == "" || strings.Contains(name, "/") || (qualified && namespace == "") {
		return PodRef{}, fmt.Errorf("%q does not name a pod: give NAMESPACE/POD or POD", argument)
	}
	return PodRef{namespace, name}, nil
}

// Matches reports whether the reference covers the pod.
func (r PodRef) Matches(pod *corev1.Pod) bool {
	return (r.Namespace == "" || r.Namespace == pod.Namespace) && (r.Name == "" || r.Name == pod.Name)
}

func (r PodRef) String() string { return strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }
