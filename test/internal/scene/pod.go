package scene

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podmedic/podmedic/test/internal/workload"
)

// Pod follows one pod, also after it has left the API.
type Pod struct {
	Name string
	UID  types.UID

	scene *Scene
}

// CreatePod creates a pod in the scene's namespace.
func (s *Scene) CreatePod(pod workload.Pod) Pod {
	s.Helper()
	created, err := s.Node.Client.CoreV1().Pods(s.Namespace).Create(s.ctx, pod.Object(s.Journal), metav1.CreateOptions{})
	s.Must(err)
	return s.AwaitPods(1, func(other *corev1.Pod) bool { return other.UID == created.UID })[0]
}

// AwaitPods waits until the namespace has had count pods that match, and returns all that do, oldest first.
func (s *Scene) AwaitPods(count int, matches func(*corev1.Pod) bool) []Pod {
	s.Helper()
	var pods []Pod
	s.Eventually(fmt.Sprintf("%d pods to be created", count), func() bool {
		pods = nil
		for _, pod := range s.history.latest(s.Namespace) {
			if matches(pod.Pod) {
				pods = append(pods, Pod{pod.Name, pod.UID, s})
			}
		}
		return len(pods) >= count
	})
	return pods
}

// History returns every version of the pod, oldest first.
func (p Pod) History() []Version { return p.scene.history.of(p.UID) }

// Latest returns the pod's last version.
func (p Pod) Latest() Version {
	versions := p.History()
	return versions[len(versions)-1]
}

// Await waits until the pod is in all the states at once.
func (p Pod) Await(states ...State) Version {
	p.scene.Helper()
	var latest Version
	p.scene.Eventually(fmt.Sprintf("pod %s to be %v", p.Name, states), func() bool {
		latest = p.Latest()
		return !slices.ContainsFunc(states, func(state State) bool { return !state.Holds(latest) })
	})
	return latest
}

// Expect fails the test for each state that the pod is not in now.
func (p Pod) Expect(states ...State) {
	p.scene.Helper()
	latest := p.Latest()
	for _, state := range states {
		if !state.Holds(latest) {
			p.scene.Errorf("pod %s: want %v", p.Name, state)
		}
	}
}

// ExpectNever fails the test if any version of the pod was in the state.
func (p Pod) ExpectNever(state State) {
	p.scene.Helper()
	if slices.ContainsFunc(p.History(), state.Holds) {
		p.scene.Errorf("pod %s: want never %v", p.Name, state)
	}
}

// AwaitOutcome waits for the pod to end, and fails the test if it has ever shown the other outcome.
func (p Pod) AwaitOutcome(want corev1.PodPhase) Version {
	p.scene.Helper()
	ended := p.Await(Ended)
	for _, phase := range []corev1.PodPhase{corev1.PodSucceeded, corev1.PodFailed} {
		if phase != want {
			p.ExpectNever(Phase(phase))
		}
	}
	return ended
}

// Delete starts the pod's deletion with its own grace period.
func (p Pod) Delete() {
	p.scene.Helper()
	p.delete(metav1.DeleteOptions{})
}

// DeleteWithGrace starts the pod's deletion, or shortens one that is under way.
func (p Pod) DeleteWithGrace(seconds int64) {
	p.scene.Helper()
	p.delete(metav1.DeleteOptions{GracePeriodSeconds: &seconds})
}

func (p Pod) delete(options metav1.DeleteOptions) {
	s := p.scene
	s.Helper()
	s.Must(s.Node.Client.CoreV1().Pods(s.Namespace).Delete(s.ctx, p.Name, options))
}

// ExpectNoAgentWrites fails the test if the agent has written to the pod, or recorded an Event about it.
func (p Pod) ExpectNoAgentWrites() {
	p.scene.Helper()
	for _, write := range p.scene.AgentWrites() {
		// An Event's name is the pod's, a dot and a time.
		if name, _, _ := strings.Cut(write.Object.Name, "."); name == p.Name {
			p.scene.Errorf("the agent wrote about pod %s: %v", p.Name, write)
		}
	}
}

// Logs returns what "kubectl logs" shows for a container.
func (p Pod) Logs(container string) string {
	s := p.scene
	s.Helper()
	log, err := s.Node.Client.CoreV1().Pods(s.Namespace).GetLogs(p.Name, &corev1.PodLogOptions{Container: container}).DoRaw(s.ctx)
	s.Must(err)
	return string(log)
}

// Notes returns a container's journal.
func (p Pod) Notes(container string) []workload.Entry {
	p.scene.Helper()
	entries, err := p.scene.Journal.Read(p.Name, container)
	p.scene.Must(err)
	return entries
}

// AwaitNotes waits until a container's journal has the notes in this order, among others, and
// returns when the last of them was made.
func (p Pod) AwaitNotes(container string, notes ...workload.Note) time.Time {
	p.scene.Helper()
	var at time.Time
	p.scene.Eventually(fmt.Sprintf("%s/%s to note %v", p.Name, container, notes), func() bool {
		missing := notes
		for _, entry := range p.Notes(container) {
			if len(missing) > 0 && entry.Note == missing[0] {
				missing, at = missing[1:], entry.At
			}
		}
		return len(missing) == 0
	})
	return at
}

// ExpectNotes fails the test unless a container's journal is exactly this. It leaves out
// PostStart, which has no order with Start.
func (p Pod) ExpectNotes(container string, want ...workload.Note) {
	p.scene.Helper()
	var got []workload.Note
	for _, entry := range p.Notes(container) {
		if entry.Note != workload.PostStart {
			got = append(got, entry.Note)
		}
	}
	if !slices.Equal(got, want) {
		p.scene.Errorf("%s/%s noted %v, want %v", p.Name, container, got, want)
	}
}
