package config

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"sync"
	"time"
)

const (
	// quietPeriod is how long the files must be left alone before they are read.
	quietPeriod = 500 * time.Millisecond
	// removalPeriod is how long a file must stay away to count as removed. Some editors and
	// deployment tools take a file away before they write the new one.
	removalPeriod = 10 * time.Second
	// retryPeriod is how often the files are read while the kernel refuses to watch them.
	retryPeriod = 10 * time.Second
)

// Reload is the outcome of reading the files again.
type Reload struct {
	// Config is the one in force. A file that is refused counts with its last good content,
	// and Runtime stays as it was at the start.
	Config Config
	// Err names each file that is refused.
	Err error
	// NeedsRestart lists the keys that differ from those at the start and are not in force.
	NeedsRestart []string
}

// Watcher keeps a Config up to date with its files.
type Watcher struct {
	quiet, removal time.Duration

	mu    sync.Mutex
	files []file
	last  Reload
}

type file struct {
	path     string
	optional bool
	// good is the last content that was accepted.
	good   layer
	absent bool
	// missingSince is set while a file is away but does not count as removed yet.
	missingSince time.Time
}

// NewWatcher reads the files as Load does.
func NewWatcher(paths []string) (*Watcher, error) {
	w := &Watcher{quiet: quietPeriod, removal: removalPeriod}
	var layers []layer
	for i, path := range paths {
		f := file{path: path, optional: i > 0}
		var err error
		if f.good, f.absent, err = f.read(); err != nil {
			return nil, err
		}
		w.files = append(w.files, f)
		layers = append(layers, f.good)
	}
	w.last.Config = merge(layers...)
	return w, nil
}

// Current returns the configuration in force. The caller must not change its maps and lists.
func (w *Watcher) Current() Config {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.last.Config
}

// Absent lists the optional files that do not exist.
func (w *Watcher) Absent() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var paths []string
	for _, f := range w.files {
		if f.absent {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// Run follows the files until ctx ends, and then returns nil. It calls report
// whenever the outcome of reading them changes and after every signal on hangup.
func (w *Watcher) Run(ctx context.Context, hangup <-chan os.Signal, report func(Reload)) error {
	var changes notifier
	defer changes.close()
	// The first round catches what changed since NewWatcher.
	timer := time.NewTimer(w.quiet)
	defer timer.Stop()
	paths := w.paths()
	changes.watch(paths)

	for {
		asked := false
		select {
		case <-ctx.Done():
			return nil
		case event, open := <-changes.events:
			if !open {
				return errors.New("the watch on the configuration files has ended")
			}
			if changes.concerns(event) {
				// What changed may be a folder or a link, with the file still being written behind it.
				changes.watch(paths)
				timer.Reset(w.quiet)
			}
			continue
		case <-changes.lost:
			// Any of the lost events may have mattered.
			timer.Reset(w.quiet)
			continue
		case <-hangup:
			asked = true
		case <-timer.C:
		}

		if !changes.watch(paths) {
			timer.Reset(retryPeriod)
		}
		outcome, changed := w.reload(time.Now())
		if deadline, ok := w.nextRemoval(); ok {
			timer.Reset(time.Until(deadline))
		}
		if changed || asked {
			report(outcome)
		}
	}
}

func (w *Watcher) paths() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths := make([]string, len(w.files))
	for i, f := range w.files {
		paths[i] = f.path
	}
	return paths
}

// reload judges each file by itself, so a wrong one cannot keep another from switching dryRun on.
func (w *Watcher) reload(now time.Time) (outcome Reload, changed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()

	var layers []layer
	for i := range w.files {
		f := &w.files[i]
		outcome.Err = errors.Join(outcome.Err, f.reload(layers, now, w.removal))
		layers = append(layers, f.good)
	}
	outcome.Config = merge(layers...)

	running := w.last.Config.Runtime
	if outcome.Config.Runtime.Stream != running.Stream {
		outcome.NeedsRestart = append(outcome.NeedsRestart, "runtime.stream")
	}
	if outcome.Config.Runtime.Endpoint != running.Endpoint {
		outcome.NeedsRestart = append(outcome.NeedsRestart, "runtime.endpoint")
	}
	outcome.Config.Runtime = running

	changed = !reflect.DeepEqual(outcome, w.last)
	w.last = outcome
	return outcome, changed
}

// nextRemoval returns when the next file that is away will count as removed.
func (w *Watcher) nextRemoval() (deadline time.Time, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.files {
		if due := f.missingSince.Add(w.removal); !f.missingSince.IsZero() && (!ok || due.Before(deadline)) {
			deadline, ok = due, true
		}
	}
	return deadline, ok
}

func (f *file) read() (content layer, absent bool, err error) {
	data, err := readFile(f.path)
	if f.optional && errors.Is(err, fs.ErrNotExist) {
		return layer{blank: true}, true, nil
	}
	if err != nil {
		return layer{}, false, err
	}
	content, err = parse(f.path, data)
	return content, false, err
}

func (f *file) reload(below []layer, now time.Time, removal time.Duration) error {
	next, absent, err := f.read()
	if absent && !f.absent {
		if f.missingSince.IsZero() {
			f.missingSince = now
		}
		if now.Sub(f.missingSince) < removal {
			return nil
		}
	}
	f.absent, f.missingSince = absent, time.Time{}
	if err != nil {
		return err
	}
	if !absent {
		if err := checkWhole(below, f.good, next); err != nil {
			return fmt.Errorf("%s: %w", f.path, err)
		}
	}
	f.good = next
	return nil
}
