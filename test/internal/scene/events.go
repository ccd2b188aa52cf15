package scene

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const eventSource = "podmedic"

// AgentEvents returns the agent's Events about the pod that have the reason.
func (p Pod) AgentEvents(reason string) []corev1.Event {
	s := p.scene
	s.Helper()
	events, err := s.Node.Client.CoreV1().Events(s.Namespace).List(s.ctx, metav1.ListOptions{})
	s.Must(err)
	return slices.DeleteFunc(events.Items, func(event corev1.Event) bool {
		fromAgent := event.Source.Component == eventSource || event.ReportingController == eventSource
		return !fromAgent || event.InvolvedObject.UID != p.UID || event.Reason != reason
	})
}

// AwaitEvent returns the first of AgentEvents, once there is one.
func (p Pod) AwaitEvent(reason string) corev1.Event {
	p.scene.Helper()
	var events []corev1.Event
	p.scene.Eventually("the Event "+reason+" on pod "+p.Name, func() bool {
		events = p.AgentEvents(reason)
		return len(events) > 0
	})
	return events[0]
}

// ExpectOneEvent fails the test unless the agent has recorded the reason exactly once.
func (p Pod) ExpectOneEvent(reason string) {
	p.scene.Helper()
	count := 0
	for _, event := range p.AgentEvents(reason) {
		// A recorder folds repeats into one object.
		count += max(1, int(event.Count))
		if event.Series != nil {
			count += int(event.Series.Count) - 1
		}
	}
	if count != 1 {
		p.scene.Errorf("pod %s has %d Events with the reason %s, want 1", p.Name, count, reason)
	}
}
