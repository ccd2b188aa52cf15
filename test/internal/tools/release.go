package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Release is a released version of podmedic, and its commit in this repository.
type Release struct{ Version, Commit string }

// LastRelease is the one that the upgrade and the exported API are tested against.
var LastRelease = Release{"v0.1.0", "fdc4eca51891712a93cf1c97895cc0c963c3ccfe"}

// ErrNoHistory says that the checkout lacks a release's commit, as a shallow clone or a source archive does.
var ErrNoHistory = errors.New("the checkout's history lacks the commit")

// ReleaseSource returns a folder with the release's source, from the history of the checkout that the
// working directory is in.
func (c Cache) ReleaseSource(ctx context.Context, release Release) (string, error) {
	return c.ensure(ctx, "podmedic-source-"+release.Version, func(dir string) error {
		if err := run(exec.CommandContext(ctx, "git", "cat-file", "-e", release.Commit+"^{commit}")); err != nil {
			return fmt.Errorf("%w of %s, which git fetch --unshallow would bring: %w", ErrNoHistory, release.Version, err)
		}
		// Below the root, git archives only the folder that it is in.
		root, err := output(exec.CommandContext(ctx, "git", "rev-parse", "--show-toplevel"))
		if err != nil {
			return err
		}
		archive, err := output(exec.CommandContext(ctx, "git", "-C", strings.TrimSpace(string(root)), "archive", release.Commit))
		if err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		unpack := exec.CommandContext(ctx, "tar", "-x", "-C", dir)
		unpack.Stdin = bytes.NewReader(archive)
		return run(unpack)
	})
}

// ReleaseBinary returns the path of the release's podmedic, built from ReleaseSource.
func (c Cache) ReleaseBinary(ctx context.Context, release Release) (string, error) {
	dir, err := c.ensure(ctx, "podmedic-"+release.Version, func(dir string) error {
		source, err := c.ReleaseSource(ctx, release)
		if err != nil {
			return err
		}
		cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(dir, "podmedic"), "./agent/cmd/podmedic")
		cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
		return run(cmd)
	})
	return filepath.Join(dir, "podmedic"), err
}
