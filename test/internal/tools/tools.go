// Package tools installs the programs that the test node is made of.
//
// Everything goes into a cache folder, one folder for each tool and version. Nothing is installed
// on the machine itself, so no service starts and no package of the user's is replaced.
package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// CacheEnv names the environment variable that moves the cache.
const CacheEnv = "PODMEDIC_TEST_CACHE"

const (
	// completeMarker is written last, so a folder without it is an interrupted install.
	completeMarker    = ".complete"
	lockRetry         = 200 * time.Millisecond
	heartbeatInterval = 20 * time.Second
)

// Cache is a folder of installed tools. Several processes may use it at once.
type Cache struct {
	Dir string
	// Logf receives progress.
	Logf func(format string, args ...any)
}

// OpenCache returns the user's cache.
func OpenCache(logf func(format string, args ...any)) (Cache, error) {
	dir := os.Getenv(CacheEnv)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, fmt.Errorf("%w; set %s", err, CacheEnv)
		}
		dir = filepath.Join(base, "podmedic")
	}
	dir, err := filepath.Abs(dir)
	return Cache{Dir: dir, Logf: logf}, err
}

// ensure returns the folder of the named tool, and has install fill it first if it is missing.
func (c Cache) ensure(ctx context.Context, name string, install func(dir string) error) (string, error) {
	dir := filepath.Join(c.Dir, name)
	if isComplete(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(c.Dir, 0o755); err != nil {
		return "", err
	}
	c.Logf("Installing %s into %s", name, c.Dir)
	defer c.heartbeat(name)()

	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return "", fmt.Errorf("wait for another install of %s: %w", name, err)
	}
	defer func() { _ = lock.Unlock() }()
	if isComplete(dir) {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := install(dir); err != nil {
		return "", errors.Join(fmt.Errorf("install %s: %w", name, err), os.RemoveAll(dir))
	}
	return dir, os.WriteFile(filepath.Join(dir, completeMarker), nil, 0o644)
}

func isComplete(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, completeMarker))
	return err == nil
}

// heartbeat shows that a long install is alive, until the returned function is called.
func (c Cache) heartbeat(name string) (stop func()) {
	started := time.Now()
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(heartbeatInterval)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				c.Logf("Still installing %s (%s)", name, time.Since(started).Round(time.Second))
			}
		}
	}()
	return func() { done <- struct{}{} }
}

// output runs a command and puts its standard error into the error.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return stdout, nil
}

func run(cmd *exec.Cmd) error {
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return nil
}
