package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Debian unpacks one of the distribution's packages, without its dependencies, and returns the
// folder that stands for "/".
func (c Cache) Debian(ctx context.Context, pkg string) (string, error) {
	return c.ensure(ctx, "debian-"+pkg, func(dir string) error {
		if _, err := exec.LookPath("apt-get"); err != nil {
			return fmt.Errorf("the test node needs Debian or a derivative: %w", err)
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		if err := aptDownload(ctx, dir, pkg); err != nil {
			return err
		}
		archives, err := filepath.Glob(filepath.Join(dir, "*.deb"))
		if err != nil || len(archives) != 1 {
			return fmt.Errorf("apt-get download left %d archives in %s, want 1", len(archives), dir)
		}
		if err := run(exec.CommandContext(ctx, "dpkg-deb", "--extract", archives[0], dir)); err != nil {
			return err
		}
		return os.Remove(archives[0])
	})
}

func aptDownload(ctx context.Context, dir, pkg string) error {
	download := func() error {
		cmd := exec.CommandContext(ctx, "apt-get", "download", pkg)
		cmd.Dir = dir
		return run(cmd)
	}
	if download() == nil {
		return nil
	}
	// A fresh machine has no package lists, or old ones. An update that fails for one
	// source, or because another is running, may still leave usable lists.
	updateErr := run(exec.CommandContext(ctx, "apt-get", "update"))
	err := download()
	if err != nil && updateErr != nil {
		return fmt.Errorf("%w\nafter %w", err, updateErr)
	}
	return err
}
