package config

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podmedic/podmedic/cri"
)

func scoped(namespace string) string { return "scope: {namespaces: [" + namespace + "]}\n" }

type running struct {
	t       *testing.T
	hangup  chan os.Signal
	reloads chan Reload
}

// run returns once the watches are in place.
func run(t *testing.T, quiet time.Duration, paths ...string) running {
	t.Helper()
	w, err := NewWatcher(paths)
	must(t, err)
	w.quiet, w.removal = quiet, 50*time.Millisecond
	r := running{t: t, hangup: make(chan os.Signal), reloads: make(chan Reload, 1000)}

	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- w.Run(ctx, r.hangup, func(reload Reload) { r.reloads <- reload }) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-done)
	})
	r.hangup <- syscall.SIGHUP
	r.await("the first report", func(Reload) bool { return true })
	return r
}

func (r running) await(what string, ok func(Reload) bool) Reload {
	r.t.Helper()
	// Shorter than retryPeriod, so that polling cannot stand in for a missing watch.
	timeout := time.After(retryPeriod - time.Second)
	for {
		select {
		case reload := <-r.reloads:
			if ok(reload) {
				return reload
			}
		case <-timeout:
			r.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r running) awaitScope(namespace string) {
	r.t.Helper()
	r.await("namespace "+namespace, func(reload Reload) bool {
		return reload.Err == nil && slices.Equal(reload.Config.Policy.Scope.Namespaces, []string{namespace})
	})
}

func TestRunFollowsEveryKindOfChange(t *testing.T) {
	for name, save := range map[string]func(t *testing.T, path, version string){
		"edit in place": func(t *testing.T, path, version string) { write(t, path, scoped(version)) },
		"rename": func(t *testing.T, path, version string) {
			write(t, path+".new", scoped(version))
			must(t, os.Rename(path+".new", path))
		},
		"editor with a backup": func(t *testing.T, path, version string) {
			_ = os.Rename(path, path+"~")
			write(t, path, scoped(version))
			must(t, os.RemoveAll(path+"~"))
		},
		"folder replaced": func(t *testing.T, path, version string) {
			must(t, os.RemoveAll(filepath.Dir(path)))
			write(t, path, scoped(version))
		},
		"link to another folder": func(t *testing.T, path, version string) {
			write(t, filepath.Join(filepath.Dir(path), "real", "file"), scoped(version))
			_ = os.Symlink(filepath.Join(filepath.Dir(path), "real", "file"), path)
		},
		"ConfigMap": func(t *testing.T, path, version string) {
			dir := filepath.Dir(path)
			old, _ := filepath.EvalSymlinks(filepath.Join(dir, "..data"))
			write(t, filepath.Join(dir, ".."+version, "config.yaml"), scoped(version))
			must(t, os.Symlink(".."+version, filepath.Join(dir, "..data_tmp")))
			must(t, os.Rename(filepath.Join(dir, "..data_tmp"), filepath.Join(dir, "..data")))
			_ = os.Symlink(filepath.Join("..data", "config.yaml"), path)
			must(t, os.RemoveAll(old))
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "etc", "config.yaml")
			save(t, path, "v0")
			r := run(t, time.Millisecond, path)
			for _, version := range []string{"v1", "v2", "v3"} {
				save(t, path, version)
				r.awaitScope(version)
			}
		})
	}
}

func TestRunReadsAtOnceOnHangup(t *testing.T) {
	path := writeAll(t, scoped("a"))[0]
	r := run(t, time.Hour, path)
	write(t, path, scoped("b"))
	r.hangup <- syscall.SIGHUP
	r.awaitScope("b")
}

func TestRunSeesTheNodeFileComeAndGo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "etc")
	node := filepath.Join(dir, "podmedic", "config.yaml")
	r := run(t, time.Millisecond, writeAll(t, scoped("fleet"))[0], node)
	for range 2 {
		write(t, node, scoped("node"))
		r.awaitScope("node")
		must(t, os.RemoveAll(dir))
		r.awaitScope("fleet")
	}
}

func TestRunReportsAWrongFileAndItsRepair(t *testing.T) {
	path := writeAll(t, "dryRun: true\n")[0]
	r := run(t, time.Millisecond, path)
	write(t, path, "dryRun: fals")
	if refused := r.await("an error", func(reload Reload) bool { return reload.Err != nil }); !refused.Config.Policy.DryRun {
		t.Error("a wrong file ended the dry run")
	}
	write(t, path, "dryRun: true\n")
	r.await("the repair", func(reload Reload) bool { return reload.Err == nil })
}

func TestAFileCountsAsRemovedOnlyOnceItStaysAway(t *testing.T) {
	paths := writeAll(t, "", "dryRun: true\n")
	w, err := NewWatcher(paths)
	must(t, err)
	start := time.Now()
	wantDry := func(elapsed time.Duration, want bool) {
		t.Helper()
		w.reload(start.Add(elapsed))
		if got := w.Current().Policy.DryRun; got != want || (len(w.Absent()) == 0) != want {
			t.Fatalf("after %s: dryRun is %t, want %t; absent: %v", elapsed, got, want, w.Absent())
		}
	}
	must(t, os.Remove(paths[1]))
	wantDry(0, true)
	write(t, paths[1], "")
	wantDry(time.Hour, true)
	must(t, os.Remove(paths[1]))
	wantDry(2*time.Hour, true)
	wantDry(2*time.Hour+removalPeriod, false)
}

func TestAMissingFleetFileKeepsItsContentAndLetsTheNodeStop(t *testing.T) {
	paths := writeAll(t, scoped("fleet"), "")
	w, err := NewWatcher(paths)
	must(t, err)
	must(t, os.Remove(paths[0]))
	write(t, paths[1], "dryRun: true")
	got, _ := w.reload(time.Now())
	if !errors.Is(got.Err, fs.ErrNotExist) || !got.Config.Policy.DryRun || len(got.Config.Policy.Scope.Namespaces) != 1 {
		t.Errorf("got %+v", got)
	}
	if _, changed := w.reload(time.Now()); changed {
		t.Error("the same outcome counts as a change")
	}
}

func TestRuntimeKeysNeedARestart(t *testing.T) {
	paths := writeAll(t, "runtime: {stream: CRI}")
	w, err := NewWatcher(paths)
	must(t, err)
	write(t, paths[0], "runtime: {stream: Poll, endpoint: /run/other.sock}")
	got, _ := w.reload(time.Now())
	if strings.Join(got.NeedsRestart, " ") != "runtime.stream runtime.endpoint" || got.Config.Runtime != (Runtime{Stream: cri.StreamCRI}) {
		t.Errorf("got %+v", got)
	}
	write(t, paths[0], "runtime: {stream: CRI}")
	if got, _ := w.reload(time.Now()); len(got.NeedsRestart) > 0 {
		t.Errorf("after going back, %v still need a restart", got.NeedsRestart)
	}
}
