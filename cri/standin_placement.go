package cri

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/sets"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/standin"
	"github.com/podmedic/podmedic/reconcile"
)

// The kubelet judges a container by its two newest instances, at any moment (convertToAPIContainerStatuses
// and getPhase in pkg/kubelet/kubelet_pods.go). A stand-in that fails to start would so fail the pod, and
// so would any instance that waits above one that has exited. Therefore it is started behind covers: two
// newer instances that are never started, which the kubelet takes for a container that is waiting. They
// cannot be removed in one step, so the stand-in runs until both are gone.
const covers = 2

var errClockBehind = errors.New("the node's clock is behind the sidecar's creation time, so the kubelet would ignore a replacement container")

// placement is the making of one sidecar's stand-in.
type placement struct {
	client  *Client
	request StandInRequest
	sandbox sandboxSetup
	target  reconcile.Target
	// byKubelet holds the IDs of the containers that the kubelet had made when the request came.
	byKubelet sets.Set[string]

	// sidecar is the kubelet's newest instance, if there is one. hadSidecar stays true once it is deleted.
	sidecar    *runtimeapi.ContainerStatus
	hadSidecar bool
	// wasRead is false while nothing is known of the sidecar.
	wasRead bool
	// own holds podmedic's instances that are newer than that, oldest first, and stale its others.
	own, stale []*runtimeapi.ContainerStatus
	siblings   []*runtimeapi.Container

	// starting is the instance that has been asked to start.
	starting reconcile.ContainerID
	// holder is the trial with the sidecar's name, if this placement has made it.
	holder reconcile.ContainerID
	// mayBeSeen says that a stand-in has existed, or has been asked for.
	mayBeSeen bool
	// uncovered is the instance that has been seen to run or succeed with less than all its covers.
	uncovered reconcile.ContainerID
	// contested says that another agent may be at work on the same stand-in.
	contested bool
	// err is why the stand-in has not been started, and logErr why the sidecar's log was not kept.
	err, logErr error
}

// startHidden returns once the stand-in runs behind its covers.
func (p *placement) startHidden(ctx context.Context) error {
	if err := p.readTarget(ctx); err != nil {
		return err
	}
	// Round 0 creates the stand-in and one more, and 1 the covers that are still missing.
	for round := 0; p.standIn() == nil || unstarted(p.standIn()); round++ {
		if err := p.checkStillNeeded(ctx); err != nil {
			return err
		}
		missing := p.missing()
		switch {
		case round == 0 && len(p.stale) > 0:
			if err := p.client.removeAll(ctx, p.stale); err != nil {
				return err
			}
		case len(p.stale) > 0 || (round > 2 && len(missing) > 0):
			return errClockBehind
		case len(missing) == 0 && p.request.CoverOnly:
			return nil
		case len(missing) == 0:
			return p.start(ctx, p.standIn())
		}
		if err := p.create(ctx, missing); err != nil {
			return err
		}
		if err := p.read(ctx); err != nil {
			return err
		}
	}
	return nil
}

// readTarget is the first read. The instance that the decision was about must still be among the newest.
func (p *placement) readTarget(ctx context.Context) error {
	if err := p.read(ctx); err != nil {
		return err
	}
	isTarget := func(s *runtimeapi.ContainerStatus) bool { return idOf(s) == p.target.ID }
	if !isTarget(p.sidecar) && !slices.ContainsFunc(slices.Concat(p.own, p.stale), isTarget) {
		return ErrPodChanged
	}
	return nil
}

// read finds the instances of the target, as they are now.
func (p *placement) read(ctx context.Context) (err error) {
	if p.siblings, err = p.client.listContainersOf(ctx, p.request.Pod.UID); err != nil {
		return err
	}
	slices.SortFunc(p.siblings, func(a, b *runtimeapi.Container) int { return cmp.Compare(a.GetCreatedAt(), b.GetCreatedAt()) })
	var sidecar *runtimeapi.ContainerStatus
	var own, stale []*runtimeapi.ContainerStatus
	for _, container := range p.siblings {
		if container.GetLabels()[labelContainerName] != p.target.Name {
			continue
		}
		s, err := p.client.containerStatus(ctx, reconcile.ContainerID(container.GetId()))
		switch {
		case notFound(err):
		case err != nil:
			return err
		case !isOwn(s.GetAnnotations()):
			sidecar, stale, own = s, append(stale, own...), nil
		case container.GetPodSandboxId() != string(p.sandbox.id):
			stale = append(stale, s)
		default:
			own = append(own, s)
		}
	}
	p.sidecar, p.own, p.stale, p.hadSidecar = sidecar, own, stale, p.hadSidecar || sidecar != nil
	p.wasRead, p.mayBeSeen = true, p.mayBeSeen || len(own) > 0
	for _, s := range own[max(len(own)-covers, 0):] {
		if p.runsOrSucceeded(s) {
			p.uncovered = idOf(s)
		}
	}
	return nil
}

func (p *placement) checkStillNeeded(ctx context.Context) error {
	sandboxes, err := p.client.listSandboxes(ctx, &runtimeapi.PodSandboxFilter{Id: string(p.sandbox.id)})
	if err != nil {
		return err
	}
	stopped := len(sandboxes) == 0 || sandboxes[0].GetState() != runtimeapi.PodSandboxState_SANDBOX_READY
	kubeletAtWork := slices.ContainsFunc(p.siblings, func(c *runtimeapi.Container) bool {
		name := c.GetLabels()[labelContainerName]
		otherTarget := name != p.target.Name && slices.ContainsFunc(p.request.Targets, func(t reconcile.Target) bool { return t.Name == name })
		return !isOwn(c.GetAnnotations()) && !p.byKubelet.Has(c.GetId()) && !otherTarget
	})
	code, exited := p.sidecarExit()
	// Once a sidecar that has left is covered, going on is safer than uncovering it.
	left := exited && (p.target.HandOver || (code == 0 && len(p.own) < covers))
	if stopped || kubeletAtWork || left || (p.request.StillWanted != nil && !p.request.StillWanted()) {
		return ErrPodChanged
	}
	return nil
}

func (p *placement) lookAgain(ctx context.Context) error {
	if err := p.read(ctx); err != nil {
		return err
	}
	return p.checkStillNeeded(ctx)
}

func (p *placement) sidecarExit() (code int32, exited bool) {
	if p.sidecar != nil && plainState(p.sidecar) == reconcile.StateExited {
		return p.sidecar.GetExitCode(), true
	}
	return p.client.index.announcedExit(idOf(p.sidecar))
}

// leavesFailureShown reports whether the placement has failed for a sidecar whose exit code would fail the pod, or may.
func (p *placement) leavesFailureShown() bool {
	code, exited := p.sidecarExit()
	return p.err != nil && (!p.wasRead || (exited && code != 0)) && !p.target.HandOver
}

func (p *placement) wantedCode() int32 {
	if p.target.HandOver {
		return standin.HandOverCode
	}
	return 0
}

func (p *placement) succeeded(s *runtimeapi.ContainerStatus) bool {
	return s != nil && plainState(s) == reconcile.StateExited && s.GetExitCode() == p.wantedCode()
}

func (p *placement) runsOrSucceeded(s *runtimeapi.ContainerStatus) bool {
	return plainState(s) == reconcile.StateRunning || p.succeeded(s)
}

func unstarted(s *runtimeapi.ContainerStatus) bool { return plainState(s) == reconcile.StateCreated }

func (p *placement) hasSidecarsName(s *runtimeapi.ContainerStatus) bool {
	return s.GetMetadata().GetName() == p.target.Name
}

// standIn returns the instance that is to be shown to the kubelet, if there is one yet. If one has ended
// behind its covers, the oldest of those takes its part.
func (p *placement) standIn() *runtimeapi.ContainerStatus {
	var standIn *runtimeapi.ContainerStatus
	for i, s := range p.own {
		switch {
		case plainState(s) == reconcile.StateRunning || (p.succeeded(s) && i == len(p.own)-1):
			standIn = s
		case !unstarted(s):
			standIn = nil
		case standIn == nil || (p.hasSidecarsName(s) && unstarted(standIn)):
			standIn = s
		}
	}
	return standIn
}

// missing describes the instances to create next.
func (p *placement) missing() []*runtimeapi.ContainerConfig {
	cover := func() *runtimeapi.ContainerConfig {
		return p.sandbox.coverConfig(p.target, p.model())
	}
	// Two at once, since one alone would fail the pod if the sidecar exits.
	if len(p.own) == 0 {
		return []*runtimeapi.ContainerConfig{p.sandbox.standInConfig(p.target, p.sidecar), cover()}
	}
	// Of those two, an agent that was killed may have made only the cover.
	if p.sidecar != nil && !slices.ContainsFunc(p.own, p.hasSidecarsName) {
		return []*runtimeapi.ContainerConfig{p.sandbox.standInConfig(p.target, p.sidecar)}
	}
	count := covers + 1
	if standIn := p.standIn(); standIn != nil {
		count -= len(p.own) - slices.Index(p.own, standIn)
	}
	var configs []*runtimeapi.ContainerConfig
	for range count {
		configs = append(configs, cover())
	}
	return configs
}

// model returns the instance from which a new one takes the kubelet's labels and its log, if there is one.
func (p *placement) model() *runtimeapi.ContainerStatus {
	if p.sidecar != nil || len(p.own) == 0 {
		return p.sidecar
	}
	return p.own[0]
}

// prepare gives the instances the kubelet's hash, and the first of them the sidecar's log.
func (p *placement) prepare(configs []*runtimeapi.ContainerConfig) {
	if len(configs) > 0 && configs[0].Annotations[annotationHash] == "" {
		if hash, known := kubeletHash(p.request.Pod, p.target.Name, p.siblings); known {
			for _, config := range configs {
				config.Annotations[annotationHash] = hash
			}
		}
	}
	// The kubelet's garbage collector may take a sidecar that has exited as soon as there is a newer instance.
	if len(p.own) == 0 && len(configs) > 0 {
		p.keepLog(p.sandbox.logOf(configs[0]))
	}
}

// create relies on the runtime to refuse a second container of one name and attempt. That keeps out
// both another agent and a kubelet that is restarting the sidecar.
func (p *placement) create(ctx context.Context, configs []*runtimeapi.ContainerConfig) error {
	p.prepare(configs)
	var mu sync.Mutex
	var created []reconcile.ContainerID
	err := concurrently(configs, func(config *runtimeapi.ContainerConfig) error {
		id, err := p.client.create(ctx, p.sandbox, config)
		mu.Lock()
		defer mu.Unlock()
		if err == nil {
			created = append(created, id)
		} else if config.GetMetadata().GetName() == p.target.Name {
			p.contested = true
		}
		return err
	})
	if p.contested {
		return errors.Join(err, p.client.RemoveStandIns(ctx, created))
	}
	return err
}

func (p *placement) keepLog(standInLog string) {
	if from := p.model(); from != nil && p.hadSidecar {
		p.logErr = linkLog(from.GetLogPath(), standInLog)
	}
}

func (p *placement) start(ctx context.Context, standIn *runtimeapi.ContainerStatus) error {
	p.keepLog(standIn.GetLogPath())
	p.starting = idOf(standIn)
	err := p.client.start(ctx, p.starting)
	if err != nil && status.Code(err) != codes.DeadlineExceeded {
		// A start that has really failed leaves an exit code.
		s, _ := p.client.containerStatus(ctx, idOf(standIn))
		p.contested = s.GetExitCode() == 0
	}
	if err == nil {
		var s *runtimeapi.ContainerStatus
		if s, err = p.client.containerStatus(ctx, idOf(standIn)); err == nil && plainState(s) != reconcile.StateRunning {
			err = exitError(s)
		}
	}
	if err == nil || p.contested {
		return err
	}
	return p.startFailed(ctx, err)
}

// startFailed looks whether the pod has ended meanwhile. If not, the next try begins with a trial.
func (p *placement) startFailed(ctx context.Context, err error) error {
	if errors.Is(p.lookAgain(ctx), ErrPodChanged) {
		return ErrPodChanged
	}
	p.client.trials.record(p.sandbox.kind(), false)
	return err
}
