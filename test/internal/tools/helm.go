package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

const helmVersion = "4.2.0"

// Helm returns a folder with helm: from conda-forge where micromamba is on the PATH, else built
// from its Go module, which takes minutes.
func (c Cache) Helm(ctx context.Context) (string, error) {
	dir, err := c.ensure(ctx, "helm-"+helmVersion, func(dir string) error {
		if _, err := exec.LookPath("micromamba"); err == nil {
			return condaCreate(ctx, dir, "kubernetes-helm="+helmVersion)
		}
		cmd := exec.CommandContext(ctx, "go", "install", "helm.sh/helm/v4/cmd/helm@v"+helmVersion)
		cmd.Env = append(os.Environ(), "GOBIN="+filepath.Join(dir, "bin"), "CGO_ENABLED=0")
		return run(cmd)
	})
	return filepath.Join(dir, "bin"), err
}
