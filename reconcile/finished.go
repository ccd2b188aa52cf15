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

// allFinished reports whether each of the containers has exited and will not be restarted.
func (p *podView) allFinished(containers []member) bool {
	if len(containers) == 0 || p.Runtime.Active == nil || p.restartingAll() || len(p.initialization().pending) > 0 {
		return false
	}
	return !slices.ContainsFunc(containers, func(m member) bool { return !p.finished(m) })
}

func (p *podView) finished(m member) bool {
	c := m.newest()
	if c.State != StateExited || m.runs() || p.restartsAfter(m, c.ExitCode) {
		return false
	}
	// The kubelet kills and restarts in one step, and writes no status in between. So an exit that the
	// API shows is not the middle of a restart.
	return !p.mayHaveBeenKilled(m) || m.apiShowsExit()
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

// mayHaveBeenKilled reports whether the kubelet could have had a reason to kill the container's newest
// instance. A container that shuts down cleanly then exits 0 with its work undone.
func (p *podView) mayHaveBeenKilled(m member) bool {
	restartsToResize := slices.ContainsFunc(m.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		return policy.RestartPolicy == corev1.RestartContainer
	})
	// Generation counts changes of the spec only from Kubernetes 1.33, hence the look at the image too.
	specChanged := p.Pod.Generation > 1 || !slices.ContainsFunc(m.newest().Images, func(image string) bool {
		return sameImage(m.Image, image)
	})
	return m.LivenessProbe != nil || m.StartupProbe != nil || m.hasPostStart() || restartsToResize || specChanged || !m.newest().inActive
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
