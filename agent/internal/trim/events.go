package trim

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// quotable are the reasons whose messages hold no command line and no output of a container.
var quotable = []string{
	"Killing", "FailedKillPod", "FailedCreatePodSandBox", "FailedPodSandBoxStatus", "NetworkNotReady",
	"FailedMount", "FailedUnMount", "FailedMapVolume", "FailedUnMapVolume", "ExceededGracePeriod", "Evicted", "BackOff",
}

// noise is what the kubelet repeats for healthy pods on every sync.
var noise = []string{"MissingClusterDNS", "DNSConfigForming"}

// Events returns the kubelet's among a pod's Events, oldest first.
func Events(events []corev1.Event) *reconcile.KubeletEvents {
	var items []reconcile.KubeletEvent
	for i := range events {
		e := &events[i]
		if (e.Source.Component != "kubelet" && e.ReportingController != "kubelet") || slices.Contains(noise, e.Reason) {
			continue
		}
		// The field path has the form spec.containers{name}.
		_, name, _ := strings.Cut(strings.TrimSuffix(e.InvolvedObject.FieldPath, "}"), "{")
		item := reconcile.KubeletEvent{Reason: e.Reason, Container: name, Warning: e.Type == corev1.EventTypeWarning, LastSeen: e.LastTimestamp.UTC()}
		if slices.Contains(quotable, e.Reason) {
			item.Message = text.Abridge(e.Message, 1024)
		}
		items = append(items, item)
	}
	// Timestamps are in whole seconds. Within one, the API's order by name is the order of creation.
	slices.SortStableFunc(items, func(a, b reconcile.KubeletEvent) int { return a.LastSeen.Compare(b.LastSeen) })
	return &reconcile.KubeletEvents{Items: items}
}
