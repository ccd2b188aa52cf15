package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

var kubernetesPrograms = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubectl"}

// A kubernetesSource is a place to get a release from.
type kubernetesSource interface {
	fmt.Stringer
	// offers returns nil if the source can be reached and has the version.
	offers(ctx context.Context, version string) error
	// install puts kubernetesPrograms into dir/bin.
	install(ctx context.Context, version, dir string) error
}

func prebuiltSources() []kubernetesSource {
	return []kubernetesSource{officialRelease{url: "https://dl.k8s.io/release", patience: 5 * time.Second}, condaForge{}}
}

// Kubernetes returns a folder with the control plane, the kubelet and kubectl of a version such as
// "1.37.2". It takes the official download, else conda-forge's packages, and else compiles the
// release, which takes about ten minutes.
func (c Cache) Kubernetes(ctx context.Context, version string) (string, error) {
	return c.kubernetesFrom(ctx, version, append(prebuiltSources(), goModule{logf: c.Logf}))
}

// kubernetesFrom passes over only a source that does not offer the version. An install that
// fails, as for a wrong checksum, is for the user to see.
func (c Cache) kubernetesFrom(ctx context.Context, version string, sources []kubernetesSource) (string, error) {
	dir, err := c.ensure(ctx, kubernetesFolder(version), func(dir string) error {
		source, err := firstOffer(ctx, version, sources)
		if err != nil {
			return err
		}
		c.Logf("Taking Kubernetes %s from %s", version, source)
		return source.install(ctx, version, dir)
	})
	return filepath.Join(dir, "bin"), err
}

// NewestPrebuiltKubernetes returns the first of the versions that Kubernetes would not have to
// compile: one that is in the cache or can be downloaded.
func (c Cache) NewestPrebuiltKubernetes(ctx context.Context, newestFirst []string) (string, error) {
	return c.newestFrom(ctx, newestFirst, prebuiltSources())
}

func (c Cache) newestFrom(ctx context.Context, newestFirst []string, sources []kubernetesSource) (string, error) {
	var err error
	for _, version := range newestFirst {
		if isComplete(filepath.Join(c.Dir, kubernetesFolder(version))) {
			return version, nil
		}
		if _, err = firstOffer(ctx, version, sources); err == nil {
			return version, nil
		}
	}
	return "", errors.Join(errors.New("no release of Kubernetes can be downloaded"), err)
}

func firstOffer(ctx context.Context, version string, sources []kubernetesSource) (kubernetesSource, error) {
	var refusals []error
	for _, source := range sources {
		err := source.offers(ctx, version)
		if err == nil {
			return source, nil
		}
		refusals = append(refusals, fmt.Errorf("%s: %w", source, err))
	}
	return nil, errors.Join(refusals...)
}

func kubernetesFolder(version string) string { return "kubernetes-" + version }
