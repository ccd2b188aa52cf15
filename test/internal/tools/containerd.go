package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// DebianContainerd is the version name for the distribution's own containerd: 1.6 in Debian 12.
const DebianContainerd = "debian"

// Containerd returns a folder with containerd, its runc shim and ctr. The version is
// DebianContainerd or a version of the containerd/v2 Go module, which takes minutes to build.
func (c Cache) Containerd(ctx context.Context, version string) (string, error) {
	if version == DebianContainerd {
		root, err := c.Debian(ctx, "containerd")
		return filepath.Join(root, "usr/bin"), err
	}
	return c.ensure(ctx, "containerd-"+version, func(dir string) error {
		args := []string{"install", "-trimpath", "-tags", "no_btrfs,no_devmapper,no_zfs"}
		for _, program := range []string{"containerd", "containerd-shim-runc-v2", "ctr"} {
			args = append(args, "github.com/containerd/containerd/v2/cmd/"+program+"@"+version)
		}
		cmd := exec.CommandContext(ctx, "go", args...)
		cmd.Env = append(os.Environ(), "GOBIN="+dir, "CGO_ENABLED=0")
		return run(cmd)
	})
}
