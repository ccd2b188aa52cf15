package install

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/tools"
)

const (
	root      = "../.."
	deployDir = root + "/deploy"
	chartDir  = deployDir + "/chart"

	newestKubernetes = node.DefaultKubernetes
)

// toolPath returns the path of a program, which it installs if need be.
func toolPath(t *testing.T, program string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("left out by -short: it needs %s", program)
	}
	cache, err := tools.OpenCache(t.Logf)
	check(t, err)
	var dir string
	switch program {
	case "helm":
		dir, err = cache.Helm(t.Context())
	case "kubectl":
		// To render manifests is not worth compiling Kubernetes.
		var version string
		version, err = cache.NewestPrebuiltKubernetes(t.Context(), node.Releases)
		check(t, err)
		dir, err = cache.Kubernetes(t.Context(), version)
	case "prometheus", "promtool":
		dir, err = cache.Prometheus(t.Context(), program)
	default:
		t.Fatalf("no installer for %s", program)
	}
	check(t, err)
	return filepath.Join(dir, program)
}

// tool prepares a command that is to reach no cluster, and so gets none of the user's settings.
func tool(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), toolPath(t, program), args...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	return cmd
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// background runs a command until the test's context ends it, and shows its output on failure.
func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // It was killed.
		if t.Failed() {
			t.Logf("%s:\n%s", cmd, &log)
		}
	})
}

// eventually waits until the condition returns no error.
func eventually(t *testing.T, condition func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 90*time.Second, true,
		func(context.Context) (bool, error) {
			last = condition()
			return last == nil, nil
		})
	if err != nil {
		t.Fatalf("gave up waiting: %v", last)
	}
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func release(t *testing.T) string {
	t.Helper()
	return string(bytes.TrimSpace(readFile(t, root+"/agent/internal/version/VERSION")))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
