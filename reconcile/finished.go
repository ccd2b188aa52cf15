package reconcile

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podmedic/podmedic/internal/restart"
)

// workFinished reports whether the main containers are finished.
func (p *podModel) workFinished() bool { return p.allFinished(p.withRole(RoleMain)) }

// workConfirmed reports whether the API also shows the exits. The kubelet writes no status while it ends
// a pod, as in an eviction or a node's shutdown, so an exit that the API shows was not of that kind
// (SyncTerminatingPod in pkg/kubelet/kubelet.go).
func (p *podModel) workConfirmed() bool {
	return p.workFinished() && !slices.ContainsFunc(p.withRole(RoleMain), func(c container) bool { return !c.apiShowsExit() })
}

// workEndsUnseen reports whether the main containers have exited for good, and the API does not yet show that.
func (p *podModel) workEndsUnseen() bool {
	mains := p.withRole(RoleMain)
	mayRun := func(c container) bool {
		inst := c.newest()
		return inst.State != StateExited || !inst.inActiveSandbox || p.restartsAfter(c, inst.ExitCode)
	}
	return !slices.ContainsFunc(mains, mayRun) && slices.ContainsFunc(mains, func(c container) bool { return !c.apiShowsExit() })
}

func (p *podModel) workFailed() bool {
	return slices.ContainsFunc(p.withRole(RoleMain), func(c container) bool { return c.newest().ExitCode != 0 })
}

// allFinished reports whether each of the containers has exited and will not be restarted.
func (p *podModel) allFinished(containers []container) bool {
	if len(containers) == 0 || !p.hasSandbox() || p.restartingAll() || len(p.initialization().pending) > 0 {
		return false
	}
	return !slices.ContainsFunc(containers, func(c container) bool { return !p.finished(c) })
}

func (p *podModel) finished(c container) bool {
	inst := c.newest()
	if inst.State != StateExited || c.runs() || p.restartsAfter(c, inst.ExitCode) || p.mayRunAgainInNewSandbox(c) {
		return false
	}
	// The kubelet kills and restarts in one step, and writes no status in between (SyncPod in
	// pkg/kubelet/kuberuntime/kuberuntime_manager.go). So an exit that the API shows is not the middle of a restart.
	return !p.mayHaveBeenKilled(c) || c.apiShowsExit()
}

// mayRunAgainInNewSandbox reports whether the kubelet may be about to run a container of a previous
// sandbox again. Its first pass in a new sandbox starts even one whose restartPolicy is Never, and
// spares only a success under OnFailure (computePodActions in pkg/kubelet/kuberuntime/kuberuntime_manager.go).
// The pass is over when the API shows a container of the new sandbox.
func (p *podModel) mayRunAgainInNewSandbox(c container) bool {
	inst := c.newest()
	if inst.State != StateExited || inst.inActiveSandbox || (inst.ExitCode == 0 && p.restartPolicy(c) == corev1.RestartPolicyOnFailure) {
		return false
	}
	return !slices.ContainsFunc(p.instances, func(other instance) bool { return other.inActiveSandbox && p.containerOf(other).apiID() == other.ID })
}

// restartsAfter reports whether the kubelet restarts the container after such an exit.
func (p *podModel) restartsAfter(c container, exitCode int32) bool {
	if c.role == RoleInit && exitCode == 0 {
		return restart.MatchingRule(c.Container, 0) != ""
	}
	return c.role != RoleEphemeral && restart.Follows(p.Pod, c.Container, exitCode)
}

func (p *podModel) restartPolicy(c container) corev1.RestartPolicy {
	return restart.Policy(p.Pod, c.Container)
}

// restartingAll reports whether the kubelet is about to run the whole pod again, or is doing so.
func (p *podModel) restartingAll() bool {
	return p.conditionTrue(corev1.AllContainersRestarting) || slices.ContainsFunc(p.containers, func(c container) bool {
		inst := c.newest()
		return inst.State == StateExited && restart.MatchingRule(c.Container, inst.ExitCode) == corev1.ContainerRestartRuleActionRestartAllContainers
	})
}

func (p *podModel) mayRestartAll() bool {
	return slices.ContainsFunc(p.containers, func(c container) bool {
		return slices.ContainsFunc(c.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool {
			return rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
		})
	})
}

// mayHaveBeenKilled reports whether the kubelet could have had a reason to kill the container's newest
// instance. A later generation may have changed the image and changed it back.
func (p *podModel) mayHaveBeenKilled(c container) bool {
	return p.mayBeKilledAlone(c) || c.hasPostStart() || p.Pod.Generation > 1 || !c.newest().inActiveSandbox
}

// specChanged reports whether the container's newest instance may not fit its spec any more.
// Generation counts changes of the spec only from Kubernetes 1.33, and is 0 before.
func (p *podModel) specChanged(c container) bool {
	restartsToResize := slices.ContainsFunc(c.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		return policy.RestartPolicy == corev1.RestartContainer
	})
	otherImage := !slices.ContainsFunc(c.newestByKubelet().Images, func(image string) bool { return sameImage(c.Image, image) })
	return p.Pod.Generation != 1 && (restartsToResize || otherImage)
}

// workEnded is when the last main container exited, by the runtime's timestamps.
func (p *podModel) workEnded() time.Time {
	var last time.Time
	for _, c := range p.withRole(RoleMain) {
		last = latest(last, c.newest().FinishedAt)
	}
	return last
}
