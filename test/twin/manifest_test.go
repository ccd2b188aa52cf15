package twin

import (
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podmedic/podmedic/test/internal/workload"
)

// The notes that the scripts make, beside those of the workload package.
const (
	postStartDone workload.Note = "postStartDone"
	preStopDone   workload.Note = "preStopDone"
	finished      workload.Note = "finished"
	crashed       workload.Note = "crashed"
	left          workload.Note = "left"
	filled        workload.Note = "filled"
	oomKilled     workload.Note = "oomKilled"
)

// A gate is a point at which scripts wait for the test. Each twin has its own.
type gate string

const (
	// allStarted lets sidecars crash, or fill their memory.
	allStarted gate = "all-started"
	workMayEnd gate = "work-may-end"
)

func mayLeave(s sidecar) gate { return gate(s.name + "-may-leave") }

func (g gate) of(f form) string { return string(f) + "-" + string(g) }

const (
	tightLimitMiB = 32
	tightHeldMiB  = 28
)

// A builder writes a plan in one form.
type builder struct {
	plan
	form form
	// slowImage names an image whose pull takes so long.
	slowImage    func(time.Duration) string
	runtimeClass *string
}

func (b builder) job(journal *workload.Journal) *batchv1.Job {
	var inits, mains, sidecars []workload.Container
	for _, t := range b.inits {
		inits = append(inits, b.common(workload.Task(t.name, b.exit(t)), t.pull).Init())
	}
	for i, t := range b.mains {
		mains = append(mains, b.main(t, workload.ProbePort+i))
	}
	for i, s := range b.sidecars {
		sidecars = append(sidecars, b.sidecar(s, workload.ProbePort+len(mains)+i))
	}
	pod := workload.NewPod(string(b.form), slices.Concat(inits, sidecars[:b.mainsAt], mains, sidecars[b.mainsAt:])...).
		Restart(b.restartPolicy).Grace(b.graceSeconds).
		With(func(pod *corev1.Pod) {
			pod.Spec.RuntimeClassName = b.runtimeClass
			if b.memory == tight {
				pod.Spec.Resources = &corev1.ResourceRequirements{Limits: memoryLimit(tightLimitMiB)}
			}
		})
	if b.form == declared {
		pod = b.declare(pod, mains, sidecars)
	}
	job := pod.Job(journal)
	job.TypeMeta = metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}
	job.Spec.BackoffLimit = &b.backoffLimit
	if b.deletion != notDeleted {
		// Otherwise the result depends on whether the controller sees the pod while it terminates.
		job.Spec.PodReplacementPolicy = new(batchv1.Failed)
	}
	return job
}

func (b builder) declare(pod workload.Pod, mains, sidecars []workload.Container) workload.Pod {
	if b.linger != "" {
		pod = pod.Annotate("linger", b.linger)
	}
	if b.byMain {
		return pod.Annotate("main", names(mains))
	}
	return pod.Sidecars(names(sidecars))
}

func (b builder) main(t task, port int) workload.Container {
	var prepare string
	if t.livenessProbe {
		prepare = listen(port, 0)
	}
	prepare += awaitHook(t.postStart)

	var c workload.Container
	switch {
	case b.deletion == whileWorking:
		c = workload.BusyServer(t.name, prepare+":", killedWork(t))
	case b.deletion == byBackoffLimit:
		c = workload.BusyServer(t.name, prepare+"if first_run; then "+b.await(workMayEnd)+"kill $idle; fi", "if first_run; then exit 1; fi\n"+killedWork(t))
	case b.gated():
		c = workload.Task(t.name, prepare+b.await(workMayEnd)+b.exit(t))
	default:
		c = workload.Task(t.name, prepare+sleep(t.length)+b.exit(t))
	}
	return withHooks(b.common(c, t.pull), t.postStart, t.preStop).With(func(spec *corev1.Container) {
		spec.LivenessProbe = probe(t.livenessProbe, port)
		if t.restartsItself {
			spec.RestartPolicy = new(corev1.ContainerRestartPolicyOnFailure)
		}
	})
}

func (b builder) exit(t task) string {
	if t.failsOnce {
		// A folder outlives the pod, for a Job that makes a second one.
		return fmt.Sprintf("if mkdir /journal/%s-%s-failed 2>&-; then exit %d; fi\n%sexit 0", b.form, t.name, t.exitCode, note(finished))
	}
	return fmt.Sprintf("%sexit %d", note(finished), t.exitCode)
}

func killedWork(t task) string {
	if t.deaf {
		return workload.Forever
	}
	return fmt.Sprintf("%sexit %d", note(workload.Drained), t.exitCode)
}

// sidecar makes a server whose background script ends its idling, to have it exit by itself. The
// first process makes the last note in either case, so the journal and the log end alike.
func (b builder) sidecar(s sidecar, port int) workload.Container {
	var meanwhile string
	if s.startupProbe || s.readinessProbe || s.livenessProbe {
		meanwhile = "(" + listen(port, s.listensAfter) + ") &\n"
	}
	quit := awaitHook(s.postStart) + "touch /tmp/quit; kill $idle 2>&-\n"
	farewell := crashed
	switch s.ending {
	case crashesAtStart:
		meanwhile += "first_run || exit\n" + quit
	case crashesOnce:
		meanwhile += "first_run || exit\n" + b.await(allStarted) + quit
	case crashLoops:
		meanwhile += b.await(allStarted) + quit
	case leaves:
		meanwhile += b.await(mayLeave(s)) + quit
		farewell = left
	}
	if b.memory == tight {
		// dd holds its block for as long as nothing reads the rest of it.
		meanwhile += b.await(allStarted) + fmt.Sprintf("{ dd if=/dev/zero bs=%dM count=1; note %s >&2; } | { head -c1 >/dev/null; note %s; sleep 3600; }\n",
			tightHeldMiB, oomKilled, filled)
	}

	var ending string
	if s.crashes() || s.leaves() {
		ending = fmt.Sprintf("if [ -e /tmp/quit ]; then trap '' TERM; note %s; exit %d; fi\n", farewell, s.ownExitCode)
	}
	if s.ending == deaf {
		ending += workload.Forever
	} else {
		ending += fmt.Sprintf("%s%sexit %d", sleep(s.drain), note(workload.Drained), s.exitCode)
	}

	c := withHooks(b.common(workload.BusyServer(s.name, meanwhile+":", ending), s.pull), s.postStart, s.preStop).With(func(spec *corev1.Container) {
		spec.StartupProbe = probe(s.startupProbe, port)
		spec.ReadinessProbe = probe(s.readinessProbe, port)
		spec.LivenessProbe = probe(s.livenessProbe, port)
	})
	if b.form == native {
		return c.Native()
	}
	return c
}

func (b builder) common(c workload.Container, pull time.Duration) workload.Container {
	return c.With(func(spec *corev1.Container) {
		// The shell reports killed jobs on standard error, which has no order with the notes in the log.
		script := &spec.Command[len(spec.Command)-1]
		*script = "exec 2>/dev/null\n" + *script
		if pull > 0 {
			spec.Image = b.slowImage(pull)
		}
		if b.memory == roomy {
			spec.Resources.Limits = memoryLimit(64)
		}
	})
}

func withHooks(c workload.Container, afterStart postStart, beforeStop preStop) workload.Container {
	switch afterStart {
	case quickPostStart:
		c = c.PostStart(note(postStartDone))
	case slowPostStart:
		c = c.PostStart(sleep(2*time.Second) + note(postStartDone))
	case endlessPostStart:
		c = c.PostStart("sleep 3600")
	}
	switch beforeStop {
	case quickPreStop:
		c = c.PreStop(note(preStopDone))
	case slowPreStop:
		c = c.PreStop(sleep(time.Second) + note(preStopDone))
	case failingPreStop:
		c = c.PreStop("exit 1")
	case sleepPreStop:
		c = c.PreStopSleep(1)
	case endlessPreStop:
		c = c.PreStop("sleep 3600")
	}
	return c
}

// awaitHook keeps a container from exiting before its postStart hook has made its last note.
func awaitHook(hook postStart) string {
	last := postStartDone
	switch hook {
	case noPostStart:
		return ""
	case endlessPostStart:
		last = workload.PostStart
	}
	return fmt.Sprintf(`until [ "$(grep -cw %s "$journal")" -ge "$(grep -cw %s "$journal")" ]; do sleep 0.2; done`+"\n", last, workload.Start)
}

// probe is patient enough never to have a container killed.
func probe(wanted bool, port int) *corev1.Probe {
	if !wanted {
		return nil
	}
	return &corev1.Probe{
		ProbeHandler:     corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt(port)}},
		PeriodSeconds:    1,
		FailureThreshold: 600,
	}
}

func (b builder) await(g gate) string { return "gate " + g.of(b.form) + "\n" }

func listen(port int, after time.Duration) string {
	return fmt.Sprintf("%shttpd -p %d\n", sleep(after), port)
}

func note(word workload.Note) string { return "note " + string(word) + "\n" }

func sleep(length time.Duration) string {
	if length == 0 {
		return ""
	}
	return fmt.Sprintf("sleep %g\n", length.Seconds())
}

func memoryLimit(mebibytes int64) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceMemory: *resource.NewQuantity(mebibytes<<20, resource.BinarySI)}
}

func names(containers []workload.Container) string {
	var list []string
	for _, c := range containers {
		list = append(list, c.Spec().Name)
	}
	return strings.Join(list, ",")
}
