package cri

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/sets"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"

	"github.com/podmedic/podmedic/internal/standin"
	"github.com/podmedic/podmedic/reconcile"
)

// The kubelet judges a container by its two newest instances, at any moment (convertToAPIContainerStatuses
// and getPhase in pkg/kubelet/kubelet_pods.go). A stand-in that fails, or that has not yet started when the
// sidecar exits, would so fail the pod. Therefore it runs behind covers: two newer instances that are
// never started, which the kubelet takes for a container that is waiting.
const covers = 2

var errClockBehind = errors.New("the node's clock is behind the sidecar's creation time, so the kubelet would ignore a stand-in")

// placement is the making of one sidecar's stand-in.
type placement struct {
	client  *Client
	request StandInRequest
	site    site
	target  reconcile.Target
	// kubelets holds the IDs of the containers that the kubelet had made when the request came.
	kubelets sets.Set[string]

	// sidecar is the kubelet's newest instance, if there is one. hadSidecar stays true once it is deleted.
	sidecar    *runtimeapi.ContainerStatus
	hadSidecar bool
	// own holds podmedic's instances that are newer than that, oldest first, and stale its others.
	own, stale []*runtimeapi.ContainerStatus
	siblings   []*runtimeapi.Container

	// contested says that another agent may be at work on the same stand-in.
	contested bool
	logErr    error
}

// runHidden returns once the stand-in has exited as it should, behind its covers.
func (p *placement) runHidden(ctx context.Context) error {
	if err := p.read(ctx); err != nil {
		return err
	}
	isTarget := func(s *runtimeapi.ContainerStatus) bool { return idOf(s) == p.target.ID }
	if !isTarget(p.sidecar) && !slices.ContainsFunc(slices.Concat(p.own, p.stale), isTarget) {
		return ErrPodChanged
	}
	// Round 0 creates the stand-in, 1 its covers, and 2 any that came out older than it.
	for round := 0; !p.succeeded(p.standIn()); round++ {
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
			return p.run(ctx, p.standIn())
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
		case container.GetPodSandboxId() != string(p.site.id):
			stale = append(stale, s)
		default:
			own = append(own, s)
		}
	}
	p.sidecar, p.own, p.stale, p.hadSidecar = sidecar, own, stale, p.hadSidecar || sidecar != nil
	return nil
}

func (p *placement) checkStillNeeded(ctx context.Context) error {
	sandboxes, err := p.client.listSandboxes(ctx, &runtimeapi.PodSandboxFilter{Id: string(p.site.id)})
	if err != nil {
		return err
	}
	stopped := len(sandboxes) == 0 || sandboxes[0].GetState() != runtimeapi.PodSandboxState_SANDBOX_READY
	kubeletAtWork := slices.ContainsFunc(p.siblings, func(c *runtimeapi.Container) bool {
		return !isOwn(c.GetAnnotations()) && !p.kubelets.Has(c.GetId())
	})
	code, exited := p.sidecarExit()
	left := exited && (code == 0 || p.target.HandOver)
	if stopped || kubeletAtWork || left || (p.request.StillWanted != nil && !p.request.StillWanted()) {
		return ErrPodChanged
	}
	return nil
}

func (p *placement) sidecarExit() (code int32, exited bool) {
	if p.sidecar != nil && plainState(p.sidecar) == reconcile.StateExited {
		return p.sidecar.GetExitCode(), true
	}
	return p.client.index.announcedExit(idOf(p.sidecar))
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

func unstarted(s *runtimeapi.ContainerStatus) bool { return plainState(s) == reconcile.StateCreated }

func (p *placement) hasSidecarsName(s *runtimeapi.ContainerStatus) bool {
	return s.GetMetadata().GetName() == p.target.Name
}

// standIn returns the instance that is to be shown to the kubelet, if there is one yet. After a failed
// start, the oldest cover takes that part.
func (p *placement) standIn() *runtimeapi.ContainerStatus {
	var standIn *runtimeapi.ContainerStatus
	for _, s := range p.own {
		switch {
		case p.succeeded(s) || plainState(s) == reconcile.StateRunning:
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
	var configs []*runtimeapi.ContainerConfig
	count := covers + 1
	if standIn := p.standIn(); standIn != nil {
		count -= len(p.own) - slices.Index(p.own, standIn)
	}
	if len(p.own) == 0 {
		configs = append(configs, p.site.standInConfig(p.target, p.sidecar))
		// Behind a sidecar that has exited, the kubelet's next look decides. All are then created at once.
		if _, exited := p.sidecarExit(); !exited {
			count = 1
		}
	}
	for len(configs) < count {
		configs = append(configs, p.site.coverConfig(p.target, cmp.Or(p.sidecar, firstOrNil(p.own))))
	}
	return configs
}

func firstOrNil(statuses []*runtimeapi.ContainerStatus) *runtimeapi.ContainerStatus {
	if len(statuses) == 0 {
		return nil
	}
	return statuses[0]
}

// create relies on the runtime to refuse a second container of one name and attempt. That keeps out
// both another agent and a kubelet that is restarting the sidecar.
func (p *placement) create(ctx context.Context, configs []*runtimeapi.ContainerConfig) error {
	if len(configs) > 0 && configs[0].Annotations[annotationHash] == "" {
		if hash, known := kubeletHash(p.request.Pod, p.target.Name, p.siblings); known {
			for _, config := range configs {
				config.Annotations[annotationHash] = hash
			}
		}
	}
	first := len(p.own) == 0
	err := concurrently(configs, func(config *runtimeapi.ContainerConfig) error {
		_, err := p.client.create(ctx, p.site, config)
		return err
	})
	p.contested = err != nil && first && len(configs) == 1
	return err
}

func (p *placement) run(ctx context.Context, standIn *runtimeapi.ContainerStatus) error {
	if p.sidecar != nil && !p.target.HandOver {
		p.logErr = linkLog(p.sidecar.GetLogPath(), standIn.GetLogPath())
	}
	var err error
	if unstarted(standIn) {
		err = p.client.start(ctx, idOf(standIn))
	}
	if err != nil && status.Code(err) != codes.DeadlineExceeded {
		// A start that has really failed leaves an exit code.
		s, _ := p.client.containerStatus(ctx, idOf(standIn))
		p.contested = s.GetExitCode() == 0
	}
	if err == nil {
		err = p.client.awaitExit(ctx, idOf(standIn), p.wantedCode())
	}
	if err == nil || p.contested {
		return err
	}
	// The pod may have ended meanwhile. If not, the next try begins with a trial.
	if p.read(ctx) == nil && errors.Is(p.checkStillNeeded(ctx), ErrPodChanged) {
		return ErrPodChanged
	}
	p.client.trials.record(p.site.kind(), false)
	return err
}

// conclude shows the stand-in to the kubelet, or takes everything away again.
func (p *placement) conclude(ctx context.Context, allSucceeded bool) error {
	if p.contested {
		return nil
	}
	if err := p.read(ctx); err != nil {
		return err
	}
	waiting := slices.DeleteFunc(slices.Clone(p.own), func(s *runtimeapi.ContainerStatus) bool { return !unstarted(s) })
	// The kubelet deletes a sidecar that has exited once its stand-in has. With no instance left at all,
	// it would start the sidecar again.
	_, exited := p.sidecarExit()
	deleted := p.hadSidecar && p.sidecar == nil
	standIn := p.standIn()
	show := p.succeeded(standIn) && (allSucceeded || (exited && !p.target.HandOver))
	if !show && !deleted {
		// Whatever was started goes while it is still covered.
		started := slices.DeleteFunc(slices.Clone(p.own), func(s *runtimeapi.ContainerStatus) bool { return unstarted(s) && s != standIn })
		if err := p.client.removeAll(ctx, started); err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(s *runtimeapi.ContainerStatus) bool { return s == standIn })
	}
	return p.client.removeAll(ctx, slices.Concat(waiting, p.stale))
}
