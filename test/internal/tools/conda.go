package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
)

var condaChannel = []string{"--override-channels", "--channel", "conda-forge"}

// condaForge has some releases of Kubernetes, for machines with micromamba on the PATH.
type condaForge struct{}

func (condaForge) String() string { return "conda-forge" }

func (condaForge) offers(ctx context.Context, version string) error {
	answer, err := output(exec.CommandContext(ctx, "micromamba", slices.Concat([]string{"search", "--json"}, condaChannel, []string{"kubernetes-server"})...))
	if err != nil {
		return err
	}
	type build struct{ Version string }
	var search struct{ Result struct{ Pkgs []build } }
	if err := json.Unmarshal(answer, &search); err != nil {
		return fmt.Errorf("read micromamba's answer: %w", err)
	}
	if !slices.Contains(search.Result.Pkgs, build{version}) {
		return fmt.Errorf("kubernetes-server %s is not packaged", version)
	}
	return nil
}

func (condaForge) install(ctx context.Context, version, dir string) error {
	return condaCreate(ctx, dir, "kubernetes-server="+version, "kubernetes-client="+version)
}

func condaCreate(ctx context.Context, dir string, packages ...string) error {
	return run(exec.CommandContext(ctx, "micromamba", slices.Concat([]string{"create", "--yes", "--quiet", "--prefix", dir}, condaChannel, packages)...))
}
