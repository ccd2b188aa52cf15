package node

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	imagearchive "github.com/google/go-containerregistry/pkg/v1/tarball"
	runtimeapi "k8s.io/cri-api/pkg/apis/runtime/v1"
)

var crio = containerRuntime{
	name:        "cri-o",
	executable:  "crio",
	socket:      "/run/crio/crio.sock",
	configFiles: []string{"crio.conf", "crio-policy.json", "crio-registries.conf", "crio-runc", "crio-slow-runc"},
	flags: func(dir string) []string {
		// The real machine's drop-in files must not apply.
		none := filepath.Join(dir, emptyDir)
		return []string{
			"--config=" + filepath.Join(dir, "crio.conf"), "--config-dir=" + none,
			"--registries-conf=" + filepath.Join(dir, "crio-registries.conf"), "--registries-conf-dir=" + none,
		}
	},
	emptyFlags: func(dir, socket string) []string {
		flags := []string{"--listen=" + socket}
		for _, flag := range []string{"root", "runroot", "container-exits-dir", "namespaces-dir", "clean-shutdown-file", "version-file", "version-file-persist"} {
			flags = append(flags, "--"+flag+"="+filepath.Join(dir, flag))
		}
		return flags
	},
}

// checkCRIO refuses a folder that lacks one of the programs, or that the node would not see.
func checkCRIO(dir string) error {
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("%s must be an absolute path, not %q", CRIOEnv, dir)
	}
	for _, program := range []string{"crio", "pinns", "conmon"} {
		if _, err := os.Stat(filepath.Join(dir, program)); err != nil {
			return fmt.Errorf("%s must name a folder with crio, pinns and conmon: %w", CRIOEnv, err)
		}
	}
	return checkVisible(dir, CRIOEnv)
}

// ociRuntime is the crun in CRI-O's folder if there is one, and runc otherwise.
func (n *Node) ociRuntime() string {
	crun := filepath.Join(n.Options.CRIO, "crun")
	if _, err := os.Stat(crun); err == nil && n.IsCRIO() {
		return crun
	}
	return n.programs.find("runc")
}

// importIntoCRIO has CRI-O pull each image of a Docker archive from the place that config/crio-registries.conf
// gives for its name. CRI-O has no command that reads an archive.
func (n *Node) importIntoCRIO(ctx context.Context, archive []byte) error {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }
	manifest, err := imagearchive.LoadManifest(open)
	if err != nil {
		return fmt.Errorf("read the image archive, which for CRI-O must be in Docker's format: %w", err)
	}
	for _, entry := range manifest {
		for _, repoTag := range entry.RepoTags {
			tag, err := name.NewTag(repoTag)
			if err != nil {
				return err
			}
			image, err := imagearchive.Image(open, &tag)
			if err != nil {
				return err
			}
			n.registry.offer(tag.Repository.Name(), image)
			if err := n.pull(ctx, repoTag); err != nil {
				return fmt.Errorf("import %s: %w", repoTag, err)
			}
		}
	}
	return nil
}

func (n *Node) pull(ctx context.Context, image string) error {
	conn, err := n.DialRuntime()
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = runtimeapi.NewImageServiceClient(conn).PullImage(ctx, &runtimeapi.PullImageRequest{Image: &runtimeapi.ImageSpec{Image: image}})
	return err
}
