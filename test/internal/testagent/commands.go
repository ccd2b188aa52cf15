package testagent

import (
	"context"
	"os"
	"path/filepath"

	"github.com/podmedic/podmedic/test/internal/node"
)

// InstallCommands returns a new folder that holds podmedic and kubectl-podmedic. The node sees it too.
func InstallCommands(ctx context.Context, n *node.Node) (string, error) {
	dir, err := os.MkdirTemp(n.Dir(), "commands-")
	if err != nil {
		return "", err
	}
	if err := install(ctx, "", filepath.Join(dir, "podmedic")); err != nil {
		return "", err
	}
	return dir, os.Symlink("podmedic", filepath.Join(dir, "kubectl-podmedic"))
}
