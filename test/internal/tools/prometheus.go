package tools

import (
	"context"
	"os"
	"path/filepath"
)

// Prometheus returns a folder with the distribution's "prometheus" or "promtool".
func (c Cache) Prometheus(ctx context.Context, program string) (string, error) {
	root, err := c.Debian(ctx, "prometheus")
	if err != nil {
		return "", err
	}
	if _, err = os.Stat(filepath.Join(root, "usr/bin", program)); err != nil {
		// Later releases than Debian 12 have promtool in a package of its own.
		root, err = c.Debian(ctx, program)
	}
	return filepath.Join(root, "usr/bin"), err
}
