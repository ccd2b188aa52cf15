package twin

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/test/internal/scene"
	"github.com/podmedic/podmedic/test/internal/workload"
)

// standInPatience bounds the wait for a crashed sidecar's stand-in. The work then ends without it.
const standInPatience = 20 * time.Second

// A run takes one twin through its plan. It never blocks, so that one loop can drive both twins.
type run struct {
	plan
	form    form
	scene   *scene.Scene
	runtime runtimeapi.RuntimeServiceClient
	job     *batchv1.Job
	// cues are what the test has still to do to the Job's first pod, in order.
	cues []cue
}

// A cue is an action and the state that it waits for.
type cue struct {
	when func(scene.Pod) bool
	do   func(scene.Pod)
}

func start(s *scene.Scene, runtime runtimeapi.RuntimeServiceClient, b builder) *run {
	r := &run{plan: b.plan, form: b.form, scene: s, runtime: runtime, job: b.job(s.Journal)}
	r.cues = slices.Concat(r.cuesBeforeExit(), r.cuesAfterExit())
	_, err := s.Node.Client.BatchV1().Jobs(s.Namespace).Create(s.Context(), r.job, metav1.CreateOptions{})
	s.Must(err)
	return r
}

func (r *run) cuesBeforeExit() []cue {
	if !r.gated() {
		return nil
	}
	endWork := r.opens(workMayEnd)
	if r.deletion == whileWorking {
		endWork = r.deletePod
	}
	return []cue{{r.allStarted, r.opens(allStarted)}, {r.settled, endWork}}
}

func (r *run) cuesAfterExit() []cue {
	switch r.deletion {
	case afterWork:
		return []cue{{func(pod scene.Pod) bool { return r.workExitShown(pod.Latest()) }, r.deletePod}}
	case whileDraining:
		return []cue{{r.sidecarStopping, r.deletePod}}
	}
	leavers := slices.DeleteFunc(slices.Clone(r.sidecars), func(s sidecar) bool { return !s.leaves() })
	if len(leavers) == 0 {
		return nil
	}
	slices.SortFunc(leavers, func(a, b sidecar) int { return int(a.leavesAfter - b.leavesAfter) })
	// The runtime is asked, not the journal: a native sidecar that seemed to exit first would be restarted.
	var exited time.Time
	cues := []cue{{r.workExited, func(scene.Pod) { exited = time.Now() }}}
	for _, s := range leavers {
		cues = append(cues, cue{func(scene.Pod) bool { return time.Since(exited) >= s.leavesAfter }, r.opens(mayLeave(s))})
	}
	return cues
}

// opens makes the gate now, before a container can reach it.
func (r *run) opens(g gate) func(scene.Pod) {
	open := r.scene.Gate(g.of(r.form))
	return func(scene.Pod) { open() }
}

func (r *run) deletePod(pod scene.Pod) { pod.Delete() }

// advance does what is due, and reports whether the Job and all its pods have ended.
func (r *run) advance() bool {
	pods := r.pods()
	if len(pods) == 0 {
		return false
	}
	for len(r.cues) > 0 && r.cues[0].when(pods[0]) {
		r.cues[0].do(pods[0])
		r.cues = r.cues[1:]
	}
	if workInDoubt(pods[len(pods)-1].Latest()) {
		return true
	}
	return all(pods, func(pod scene.Pod) bool { return scene.Ended.Holds(pod.Latest()) }) && r.result() != ""
}

func (r *run) pods() []scene.Pod {
	return r.scene.AwaitPods(0, func(pod *corev1.Pod) bool { return pod.Labels[batchv1.JobNameLabel] == r.job.Name })
}

// result is Complete or Failed, and empty for a Job that has not ended.
func (r *run) result() batchv1.JobConditionType {
	s := r.scene
	job, err := s.Node.Client.BatchV1().Jobs(s.Namespace).Get(s.Context(), r.job.Name, metav1.GetOptions{})
	s.Must(err)
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return condition.Type
		}
	}
	return ""
}

// remove frees the node for the next pair.
func (r *run) remove() {
	s := r.scene
	options := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	s.Must(s.Node.Client.BatchV1().Jobs(s.Namespace).Delete(s.Context(), r.job.Name, options))
}

func (r *run) allStarted(pod scene.Pod) bool {
	latest := pod.Latest()
	return all(r.mains, func(t task) bool { return started(latest.Container(t.name)) && hasNoted(pod, t.name, workload.Start) }) &&
		all(r.sidecars, func(s sidecar) bool { return s.ending == crashesAtStart || started(latest.Container(s.name)) })
}

// settled holds once everything has happened that is to happen before the work ends.
func (r *run) settled(pod scene.Pod) bool {
	return all(r.sidecars, func(s sidecar) bool {
		status := pod.Latest().Container(s.name)
		switch {
		case r.memory == tight:
			return hasNoted(pod, s.name, filled)
		case !s.crashes():
			return true
		case !r.restartsSidecar(r.form, s):
			// If the work ended now, it would race the stand-in, as sidecars that leave do on purpose.
			exit := status.State.Terminated
			return exit != nil && (exit.ExitCode == 0 || time.Since(exit.FinishedAt.Time) > standInPatience)
		case s.ending == crashLoops:
			// It now backs off for 10 seconds, in which the work ends.
			return status.RestartCount > 0 && status.State.Running == nil
		default:
			return status.RestartCount > 0 && started(status)
		}
	})
}

func (p plan) workExitShown(version scene.Version) bool {
	return all(p.mains, func(t task) bool { return version.Container(t.name).State.Terminated != nil })
}

func (r *run) workExited(pod scene.Pod) bool {
	if !all(r.mains, func(t task) bool { return hasNoted(pod, t.name, finished) }) {
		return false
	}
	exited, err := r.runtime.ListContainers(r.scene.Context(), &runtimeapi.ListContainersRequest{Filter: &runtimeapi.ContainerFilter{
		State:         &runtimeapi.ContainerStateValue{State: runtimeapi.ContainerState_CONTAINER_EXITED},
		LabelSelector: map[string]string{"io.kubernetes.pod.uid": string(pod.UID)},
	}})
	r.scene.Must(err)
	return all(r.mains, func(t task) bool {
		return slices.ContainsFunc(exited.GetContainers(), func(c *runtimeapi.Container) bool { return c.GetMetadata().GetName() == t.name })
	})
}

func (r *run) sidecarStopping(pod scene.Pod) bool {
	return slices.ContainsFunc(r.sidecars, func(s sidecar) bool {
		return hasNoted(pod, s.name, workload.PreStop) || hasNoted(pod, s.name, workload.Term)
	})
}

func started(status corev1.ContainerStatus) bool { return status.Started != nil && *status.Started }

func hasNoted(pod scene.Pod, container string, word workload.Note) bool {
	return !noteTime(pod.Notes(container), word).IsZero()
}

// noteTime returns when the note was first made, or the zero time.
func noteTime(journal []workload.Entry, word workload.Note) time.Time {
	for _, entry := range journal {
		if entry.Note == word {
			return entry.At
		}
	}
	return time.Time{}
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !holds(value) })
}
