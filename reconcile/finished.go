package reconcile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// workFinished reports whether the main containers are finished.
func (p *podView) workFinished() bool { return p.allFinished(p.withRole(RoleMain)) }

// workConfirmed reports whether the API also shows the exits. The kubelet writes no status while it ends
// a pod, as in an eviction or a node's shutdown, so an exit that the API shows was not of that kind.
func (p *podView) workConfirmed() bool {
	return p.workFinished() && !slices.ContainsFunc(p.withRole(RoleMain), func(m member) bool { return !m.apiShowsExit() })
}

func (p *podView) workFailed() bool {
	return slices.ContainsFunc(p.withRole(RoleMain), func(m member) bool { return m.newest().ExitCode != 0 })
}

// allFinished reports whether each of the containers has exited and will not be restarted.
func (p *podView) allFinished(containers []member) bool {
	if len(containers) == 0 || p.Runtime.Active == nil || p.restartingAll() || len(p.initialization().pending) > 0 {
		return false
	}
	return !slices.ContainsFunc(containers, func(m member) bool { return !p.finished(m) })
}

func (p *podView) finished(m member) bool {
	c := m.newest()
	if c.State != StateExited || m.runs() || p.restartsAfter(m, c.ExitCode) || p.mayRunAgainInNewSandbox(m) {
		return false
	}
	// The kubelet kills and restarts in one step, and writes no status in between. So an exit that the
	// API shows is not the middle of a restart.
	return !p.mayHaveBeenKilled(m) || m.apiShowsExit()
}

// mayRunAgainInNewSandbox reports whether the kubelet may be about to run a container of a previous
// sandbox again. Its first pass in a new sandbox starts even one whose restartPolicy is Never, and
// spares only a success under OnFailure (computePodActions in pkg/kubelet/kuberuntime/kuberuntime_manager.go).
// The pass is over when the API shows a container of the new sandbox.
func (p *podView) mayRunAgainInNewSandbox(m member) bool {
	c := m.newest()
	if c.State != StateExited || c.inActive || (c.ExitCode == 0 && p.restartPolicy(m) == corev1.RestartPolicyOnFailure) {
		return false
	}
	return !slices.ContainsFunc(p.instances, func(other instance) bool { return other.inActive && p.memberOf(other).apiID() == other.ID })
}

// restartsAfter reports whether the kubelet restarts the container after such an exit.
func (p *podView) restartsAfter(m member, exitCode int32) bool {
	if m.role == RoleEphemeral {
		return false
	}
	if matchingRestartRule(m, exitCode) != "" {
		return true
	}
	switch p.restartPolicy(m) {
	case corev1.RestartPolicyNever:
		return false
	case corev1.RestartPolicyOnFailure:
		return exitCode != 0
	default:
		return m.role != RoleInit || exitCode != 0
	}
}

func (p *podView) restartPolicy(m member) corev1.RestartPolicy {
	if m.RestartPolicy != nil {
		return corev1.RestartPolicy(*m.RestartPolicy)
	}
	return p.Pod.Spec.RestartPolicy
}

func matchingRestartRule(m member, exitCode int32) corev1.ContainerRestartRuleAction {
	for _, rule := range m.RestartPolicyRules {
		if rule.ExitCodes == nil {
			continue
		}
		listed := slices.Contains(rule.ExitCodes.Values, exitCode)
		if listed == (rule.ExitCodes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return rule.Action
		}
	}
	return ""
}

// restartingAll reports whether the kubelet is about to run the whole pod again, or is doing so.
func (p *podView) restartingAll() bool {
	return p.conditionTrue(corev1.AllContainersRestarting) || slices.ContainsFunc(p.members, func(m member) bool {
		c := m.newest()
		return c.State == StateExited && matchingRestartRule(m, c.ExitCode) == corev1.ContainerRestartRuleActionRestartAllContainers
	})
}

func (p *podView) mayRestartAll() bool {
	return slices.ContainsFunc(p.members, func(m member) bool {
		return slices.ContainsFunc(m.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool {
			return rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
		})
	})
}

// mayHaveBeenKilled reports whether the kubelet could have had a reason to kill the container's newest
// instance. A later generation may have changed the image and changed it back.
func (p *podView) mayHaveBeenKilled(m member) bool {
	return p.mayBeKilledAlone(m) || m.hasPostStart() || p.Pod.Generation > 1 || !m.newest().inActive
}

// specChanged reports whether the container's newest instance may not fit its spec any more.
// Generation counts changes of the spec only from Kubernetes 1.33, and is 0 before.
func (p *podView) specChanged(m member) bool {
	restartsToResize := slices.ContainsFunc(m.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		return policy.RestartPolicy == corev1.RestartContainer
	})
	otherImage := !slices.ContainsFunc(m.newestReal().Images, func(image string) bool { return sameImage(m.Image, image) })
	return p.Pod.Generation != 1 && (restartsToResize || otherImage)
}

// sameImage compares an image as a spec gives it with the full name that a runtime reports.
func sameImage(spec, reported string) bool {
	if _, digest, pinned := strings.Cut(spec, "@"); pinned {
		return strings.HasSuffix(reported, "@"+digest)
	}
	registry, found := strings.CutSuffix(reported, spec)
	if !found {
		registry, found = strings.CutSuffix(reported, spec+":latest")
	}
	return found && slices.Contains([]string{"", "docker.io/", "docker.io/library/"}, registry)
}

// workEnded is when the last main container exited, by the runtime's timestamps.
func (p *podView) workEnded() time.Time {
	var last time.Time
	for _, m := range p.withRole(RoleMain) {
		last = latest(last, m.newest().FinishedAt)
	}
	return last
}

func describeExits(containers []member) string {
	exits := make([]string, len(containers))
	for i, m := range containers {
		exits[i] = fmt.Sprintf("%s exited with code %d", m.Name, m.newest().ExitCode)
	}
	return strings.Join(exits, ", ")
}
