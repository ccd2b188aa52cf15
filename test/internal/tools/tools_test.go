package tools

import (
	"errors"
	"os"
	"path/filepath"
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
