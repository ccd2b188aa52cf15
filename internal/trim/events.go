package trim

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// noise is what the kubelet repeats for healthy pods on every sync.
var noise = []string{"MissingClusterDNS", "DNSConfigForming"}

// Events returns the kubelet's among a pod's Events, oldest first.
func Events(events []corev1.Event) *reconcile.KubeletEvents {
	trimmed := &reconcile.KubeletEvents{}
	for i := range events {
		switch e := &events[i]; {
		case e.Source.Component != "kubelet" && e.ReportingController != "kubelet":
		case slices.Contains(noise, e.Reason):
			trimmed.Routine = append(trimmed.Routine, event(e))
		default:
			trimmed.Items = append(trimmed.Items, event(e))
		}
	}
	// Timestamps are in whole seconds. Within one, the API's order by name is the order of creation.
	slices.SortStableFunc(trimmed.Items, func(a, b reconcile.KubeletEvent) int { return a.LastSeen.Compare(b.LastSeen) })
	return trimmed
}

func event(e *corev1.Event) reconcile.KubeletEvent {
	// The field path has the form spec.containers{name}.
	_, name, _ := strings.Cut(strings.TrimSuffix(e.InvolvedObject.FieldPath, "}"), "{")
	// The recorder puts this before a probe's failure once that has come with many different outputs.
	message := e.Message
	if e.Reason == "Unhealthy" {
		message = strings.TrimPrefix(message, "(combined from similar events): ")
	}
	return reconcile.KubeletEvent{
		Reason: e.Reason, Message: text.Abridge(message, maxMessage), Container: name, Warning: e.Type == corev1.EventTypeWarning,
		FirstSeen: firstSeen(e), LastSeen: e.LastTimestamp.UTC(), Count: e.Count,
	}
}

// firstSeen takes the fraction of the second from the Event's name, which ends in the time in
// nanoseconds (GenerateEventName in client-go's tools/record/util).
func firstSeen(e *corev1.Event) time.Time {
	nanoseconds, err := strconv.ParseInt(e.Name[strings.LastIndex(e.Name, ".")+1:], 16, 64)
	if exact := time.Unix(0, nanoseconds); err == nil && exact.Unix() == e.FirstTimestamp.Unix() {
		return exact.UTC()
	}
	return e.FirstTimestamp.UTC()
}
