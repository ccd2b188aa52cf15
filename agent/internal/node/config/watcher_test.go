package config

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/podmedic/podmedic/cri"
)

func scoped(namespace string) string { return "scope: {namespaces: [" + namespace + "]}\n" }

type running struct {
	t       *testing.T
	hangup  chan os.Signal
	reloads chan Status
}

// run polls the files at that period.
func run(t *testing.T, period time.Duration, paths ...string) running {
	t.Helper()
	w, err := NewWatcher(paths)
	must(t, err)
	w.poll, w.quiet, w.removal = period, period, 50*time.Millisecond
	r := running{t: t, hangup: make(chan os.Signal), reloads: make(chan Status, 1000)}

	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { w.Run(ctx, r.hangup, func(reload Status) { r.reloads <- reload }) })
	t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
	r.hangup <- syscall.SIGHUP
	r.await("the first report", func(Status) bool { return true })
	return r
}

func (r running) await(what string, ok func(Status) bool) Status {
	r.t.Helper()
	timeout := time.After(time.Minute)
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
	r.await("namespace "+namespace, func(reload Status) bool {
		return reload.Err == nil && slices.Equal(reload.Config.Scope.Namespaces, []string{namespace})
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
			project(t, filepath.Dir(path), "config.yaml", scoped(version))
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
	if refused := r.await("an error", func(reload Status) bool { return reload.Err != nil }); !refused.Config.DryRun {
		t.Error("a wrong file ended the dry run")
	}
	write(t, path, "dryRun: true\n")
	r.await("the repair", func(reload Status) bool { return reload.Err == nil })
}

func TestAFileCountsAsRemovedOnlyOnceItStaysAway(t *testing.T) {
	paths := writeAll(t, "", "dryRun: true\n")
	w, err := NewWatcher(paths)
	must(t, err)
	start := time.Now()
	wantDry := func(elapsed time.Duration, want bool) {
		t.Helper()
		w.reload(start.Add(elapsed), 0)
		if got := w.Status().Config.DryRun; got != want || (len(w.Status().Absent) == 0) != want {
			t.Fatalf("after %s: dryRun is %t, want %t; absent: %v", elapsed, got, want, w.Status().Absent)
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
	got, _ := w.reload(time.Now(), 0)
	if !errors.Is(got.Err, fs.ErrNotExist) || !got.Config.DryRun || len(got.Config.Scope.Namespaces) != 1 {
		t.Errorf("got %+v", got)
	}
	if _, changed := w.reload(time.Now(), 0); changed {
		t.Error("the same outcome counts as a change")
	}
}

func TestRuntimeKeysNeedARestart(t *testing.T) {
	paths := writeAll(t, "runtime: {stream: CRI}")
	w, err := NewWatcher(paths)
	must(t, err)
	write(t, paths[0], "runtime: {stream: Poll, endpoint: /run/other.sock}")
	got, _ := w.reload(time.Now(), 0)
	if strings.Join(got.NeedsRestart, " ") != "runtime.stream runtime.endpoint" || got.Config.Runtime != (Runtime{Stream: cri.StreamCRI}) {
		t.Errorf("got %+v", got)
	}
	write(t, paths[0], "runtime: {stream: CRI}")
	if got, _ := w.reload(time.Now(), 0); len(got.NeedsRestart) > 0 {
		t.Errorf("after going back, %v still need a restart", got.NeedsRestart)
	}
}

func TestAPlainFileCountsOnlyOnceItStaysTheSame(t *testing.T) {
	path := writeAll(t, "dryRun: true\n")[0]
	w, err := NewWatcher([]string{path})
	must(t, err)
	now := time.Now()
	poll := func() (Status, bool) {
		now = now.Add(pollPeriod)
		return w.reload(now, quietPeriod)
	}
	for _, content := range []string{"", "dryRun: false\n", "dryRun: false\n# Only here:\n", "dryRun: false\n# Only here:\n" + scoped("a")} {
		write(t, path, content)
		if got, changed := poll(); changed {
			t.Fatalf("%q counts while the file is being written: %+v", content, got)
		}
	}
	if got, _ := poll(); got.Err != nil || got.Config.DryRun || len(got.Config.Scope.Namespaces) != 1 {
		t.Errorf("got %+v", got)
	}
}
