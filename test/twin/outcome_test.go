package twin

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/reconcile"
	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// An outcome is how one twin ended.
type outcome struct {
	result batchv1.JobConditionType
	pods   []podOutcome
}

type podOutcome struct {
	// phases are the terminal phases that the pod has shown: one, if all is well.
	phases []corev1.PodPhase
	// workExitShown is when the API first showed the exit of every main container.
	workExitShown time.Time
	// workInDoubt says that podmedic has left the pod, because the kubelet may have killed the work.
	workInDoubt bool
	containers  map[string]containerOutcome
}

func workInDoubt(version scene.Version) bool {
	return version.Condition(reconcile.ConditionWorkCompleted).Reason == "WorkMayBeKilled" && scene.True(reconcile.ConditionStuck).Holds(version)
}

type containerOutcome struct {
	// restartCount is the highest ever shown, since the Job controller may act on any.
	restartCount int32
	// exitCode is that of the last status, and -1 if that shows no exit.
	exitCode    int32
	journal     []workload.Entry
	lastLogLine string
}

func (r *run) outcome() outcome {
	o := outcome{result: r.result()}
	for _, pod := range r.pods() {
		o.pods = append(o.pods, r.podOutcome(pod))
	}
	return o
}

func (r *run) podOutcome(pod scene.Pod) podOutcome {
	history := pod.History()
	o := podOutcome{workInDoubt: workInDoubt(history[len(history)-1]), containers: map[string]containerOutcome{}}
	for _, version := range history {
		if scene.Ended.Holds(version) && !slices.Contains(o.phases, version.Status.Phase) {
			o.phases = append(o.phases, version.Status.Phase)
		}
		if o.workExitShown.IsZero() && r.workExitShown(version) {
			o.workExitShown = version.SeenAt
		}
	}
	for _, name := range r.containerNames() {
		c := containerOutcome{exitCode: -1, journal: pod.Notes(name)}
		for _, version := range history {
			c.restartCount = max(c.restartCount, version.Container(name).RestartCount)
		}
		if exit := history[len(history)-1].Container(name).State.Terminated; exit != nil {
			c.exitCode = exit.ExitCode
		}
		// The log of a deleted pod goes with it.
		if _, isSidecar := r.sidecarNamed(name); isSidecar && r.deletion == notDeleted && len(c.journal) > 0 {
			c.lastLogLine = r.lastLogLine(pod, name)
		}
		o.containers[name] = c
	}
	return o
}

// lastLogLine passes over what a stand-in prints.
func (r *run) lastLogLine(pod scene.Pod, container string) string {
	s := r.scene
	log, err := s.Node.Client.CoreV1().Pods(s.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: container}).DoRaw(s.Context())
	if err != nil {
		return "no log: " + err.Error()
	}
	var last string
	for line := range strings.Lines(string(log)) {
		if !strings.HasPrefix(line, "podmedic:") {
			last = strings.TrimSpace(line)
		}
	}
	return last
}

func (p plan) sidecarNamed(name string) (sidecar, bool) {
	i := slices.IndexFunc(p.sidecars, func(s sidecar) bool { return s.name == name })
	if i < 0 {
		return sidecar{}, false
	}
	return p.sidecars[i], true
}

// life is the container's starts, preStop hooks, signals and exits, in order.
func (c containerOutcome) life() []workload.Note {
	return c.notes(func(word workload.Note) bool { return !ofPostStart(word) })
}

// ofPostStart picks the notes that have no order with the container's own.
func ofPostStart(word workload.Note) bool { return word == workload.PostStart || word == postStartDone }

func (c containerOutcome) notes(keep func(workload.Note) bool) []workload.Note {
	var words []workload.Note
	for _, entry := range c.journal {
		if keep(entry.Note) {
			words = append(words, entry.Note)
		}
	}
	return words
}

func (c containerOutcome) starts() []time.Time {
	var times []time.Time
	for _, entry := range c.journal {
		if entry.Note == workload.Start {
			times = append(times, entry.At)
		}
	}
	return times
}

func (c containerOutcome) noted(word workload.Note) time.Time { return noteTime(c.journal, word) }

func (c containerOutcome) lastNoted() time.Time {
	if len(c.journal) == 0 {
		return time.Time{}
	}
	return c.journal[len(c.journal)-1].At
}
