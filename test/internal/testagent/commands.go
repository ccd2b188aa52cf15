package testagent

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/podmedic/podmedic/test/internal/node"
)

// InstallCommands returns a new folder that holds podmedic and kubectl-podmedic. The node sees it too.
func InstallCommands(ctx context.Context, n *node.Node) (string, error) {
	shipped, err := build()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(n.Dir(), "commands-")
	if err != nil {
		return "", err
	}
	// Another process writes it, for the reason given in Run.
	install := exec.CommandContext(ctx, "install", "/dev/stdin", filepath.Join(dir, "podmedic"))
	install.Stdin = bytes.NewReader(shipped.binary)
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w: %s", install, err, output)
	}
	return dir, os.Symlink("podmedic", filepath.Join(dir, "kubectl-podmedic"))
}
