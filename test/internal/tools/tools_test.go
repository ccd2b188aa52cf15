package tools

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestConcurrentInstallsRunOnce(t *testing.T) {
	const callers = 4
	// Each caller announces itself before it asks for the lock, so all have found the tool missing.
	var announced, finished sync.WaitGroup
	announced.Add(callers)
	cache := Cache{Dir: t.TempDir(), Logf: func(string, ...any) { announced.Done() }}
	var installs atomic.Int32
	for range callers {
		finished.Go(func() {
			_, err := cache.ensure(t.Context(), "tool", func(dir string) error {
				announced.Wait()
				installs.Add(1)
				return os.Mkdir(dir, 0o755)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	finished.Wait()
	if got := installs.Load(); got != 1 {
		t.Errorf("installed %d times, want once", got)
	}
}

func TestUnfinishedInstallIsRedone(t *testing.T) {
	cache := Cache{Dir: t.TempDir(), Logf: t.Logf}
	if err := os.MkdirAll(filepath.Join(cache.Dir, "tool", "half"), 0o755); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	// Mkdir fails if the remains of an earlier try are still there.
	_, err := cache.ensure(t.Context(), "tool", func(dir string) error { return errors.Join(os.Mkdir(dir, 0o755), broken) })
	if !errors.Is(err, broken) || errors.Is(err, os.ErrExist) {
		t.Fatalf("error is %v, want only %v", err, broken)
	}
	dir, err := cache.ensure(t.Context(), "tool", func(dir string) error { return os.Mkdir(dir, 0o755) })
	if err != nil || !isComplete(dir) {
		t.Errorf("the next try left %s incomplete: %v", dir, err)
	}
}

// releaseServer lays files out as the official release does. Each program prints its name.
func releaseServer(t *testing.T, corrupt string) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/v1.2.3/bin/linux/"+runtime.GOARCH+"/", func(w http.ResponseWriter, r *http.Request) {
		program, wantsChecksum := strings.CutSuffix(path.Base(r.URL.Path), ".sha256")
		content := []byte("#!/bin/sh\nprintf " + program)
		if wantsChecksum {
			content = fmt.Appendf(nil, "%x\n", sha256.Sum256(content))
		} else if program == corrupt {
			content = content[:len(content)-1]
		}
		_, _ = w.Write(content)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestDownloadRelease(t *testing.T) {
	dir := t.TempDir()
	if err := downloadRelease(t.Context(), releaseServer(t, ""), "1.2.3", dir); err != nil {
		t.Fatal(err)
	}
	for _, program := range kubernetesPrograms {
		if got, err := exec.CommandContext(t.Context(), filepath.Join(dir, program)).Output(); string(got) != program {
			t.Errorf("%s printed %q (error: %v)", program, got, err)
		}
	}
}

func TestDownloadReleaseRefuses(t *testing.T) {
	for name, test := range map[string]struct{ version, want string }{
		"a wrong checksum":   {"1.2.3", "kubelet has checksum"},
		"an unknown version": {"9.9.9", "404 Not Found"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			err := downloadRelease(t.Context(), releaseServer(t, "kubelet"), test.version, dir)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("error is %v, want %q", err, test.want)
			}
			if _, err := exec.LookPath(filepath.Join(dir, "kubelet")); err == nil {
				t.Error("the unverified kubelet is executable")
			}
		})
	}
}
