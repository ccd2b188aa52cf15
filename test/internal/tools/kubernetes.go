package tools

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

const officialReleases = "https://dl.k8s.io/release"

var kubernetesPrograms = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubectl"}

// Kubernetes returns a folder with the control plane, the kubelet and kubectl of a version such as
// "1.34.3": from conda-forge where micromamba is on the PATH, else from the official release.
func (c Cache) Kubernetes(ctx context.Context, version string) (string, error) {
	dir, err := c.ensure(ctx, "kubernetes-"+version, func(dir string) error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return downloadRelease(ctx, officialReleases, version, filepath.Join(dir, "bin"))
		}
		return condaCreate(ctx, dir, "kubernetes-server="+version, "kubernetes-client="+version)
	})
	return filepath.Join(dir, "bin"), err
}

func condaCreate(ctx context.Context, dir string, packages ...string) error {
	args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
	return run(exec.CommandContext(ctx, "micromamba", append(args, packages...)...))
}

func downloadRelease(ctx context.Context, releases, version, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, program := range kubernetesPrograms {
		url := fmt.Sprintf("%s/v%s/bin/linux/%s/%s", releases, version, runtime.GOARCH, program)
		if err := downloadVerified(ctx, url, filepath.Join(dir, program)); err != nil {
			return err
		}
	}
	return nil
}

// downloadVerified makes the file executable only once it matches the checksum published beside it.
func downloadVerified(ctx context.Context, url, path string) error {
	var published strings.Builder
	if err := get(ctx, url+".sha256", &published); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	hash := sha256.New()
	if err := errors.Join(get(ctx, url, io.MultiWriter(file, hash)), file.Close()); err != nil {
		return err
	}
	want, _, _ := strings.Cut(strings.TrimSpace(published.String()), " ")
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%s has checksum %s, but %.64q is published", url, got, want)
	}
	return os.Chmod(path, 0o755)
}

func get(ctx context.Context, url string, body io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", url, response.Status)
	}
	if _, err := io.Copy(body, response.Body); err != nil {
		return fmt.Errorf("GET %s: %w", url, err)
	}
	return nil
}
