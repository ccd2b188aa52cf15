package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

const apidiffVersion = "v0.0.0-20261121134650-e1094eeca1b5"

// APIDiff returns the path of golang.org/x/exp/cmd/apidiff. It is not a tool of go.mod, so that the
// library's users do not inherit its requirements.
func (c Cache) APIDiff(ctx context.Context) (string, error) {
	dir, err := c.ensure(ctx, "apidiff-"+apidiffVersion, func(dir string) error {
		cmd := exec.CommandContext(ctx, "go", "install", "golang.org/x/exp/cmd/apidiff@"+apidiffVersion)
		cmd.Env = append(os.Environ(), "GOBIN="+dir, "CGO_ENABLED=0")
		return run(cmd)
	})
	return filepath.Join(dir, "apidiff"), err
}
