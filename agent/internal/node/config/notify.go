package config

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
	"k8s.io/apimachinery/pkg/util/sets"
)

// maxLinks ends a loop of symbolic links where Linux does.
const maxLinks = 40

// A notifier hears of everything that can change what a path leads to. The zero value is ready to use.
type notifier struct {
	watcher *fsnotify.Watcher
	// events and lost are nil, and so never ready, until there is a watcher.
	events <-chan fsnotify.Event
	lost   <-chan struct{}
	// relevant keeps the other files of a busy folder, such as /etc, from delaying a reload.
	relevant sets.Set[string]
}

// watch moves the watches to where the paths lead now, and reports whether all are in place.
// They may not be: a busy node can run out of inotify instances.
func (n *notifier) watch(paths []string) bool {
	if len(paths) == 0 {
		return true
	}
	if n.watcher == nil {
		watcher, err := fsnotify.NewWatcher()
		if err != nil {
			return false
		}
		n.watcher, n.events, n.lost = watcher, watcher.Events, drain(watcher.Errors)
	}

	wanted := sets.New[string]()
	n.relevant = sets.New[string]()
	for _, path := range paths {
		links, end, exists := trace(path)
		for _, entry := range append(links, end) {
			wanted.Insert(filepath.Dir(entry))
			n.relevant.Insert(entry, filepath.Dir(entry))
		}
		if exists {
			// A write to a file that is mounted by itself does not show in its folder.
			wanted.Insert(end)
		}
	}

	for _, name := range n.watcher.WatchList() {
		if !wanted.Has(name) {
			// This fails only if the watch has gone with its file.
			_ = n.watcher.Remove(name)
		}
	}
	complete := true
	for name := range wanted {
		complete = n.watcher.Add(name) == nil && complete
	}
	return complete
}

// drain folds errs into one pending signal. fsnotify sends some errors while it holds the lock
// that Add needs, so the goroutine that calls Add cannot be the one that receives them.
func drain(errs <-chan error) <-chan struct{} {
	pending := make(chan struct{}, 1)
	go func() {
		for range errs {
			select {
			case pending <- struct{}{}:
			default:
			}
		}
	}()
	return pending
}

func (n *notifier) concerns(event fsnotify.Event) bool {
	return n.relevant.Has(filepath.Clean(event.Name))
}

func (n *notifier) close() {
	if n.watcher != nil {
		_ = n.watcher.Close()
	}
}

// trace resolves path step by step. It returns the symbolic links on the way, such as a
// ConfigMap's ..data, and where the way ends: at the file, or at the first entry that is missing.
func trace(path string) (links []string, end string, exists bool) {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	end, rest := split(path)
	for len(rest) > 0 {
		entry := filepath.Join(end, rest[0])
		rest = rest[1:]
		if _, err := os.Lstat(entry); err != nil || len(links) == maxLinks {
			return links, entry, false
		}
		target, err := os.Readlink(entry)
		if err != nil {
			end = entry
			continue
		}
		links = append(links, entry)
		root, steps := split(target)
		if filepath.IsAbs(target) {
			end = root
		}
		rest = append(steps, rest...)
	}
	return links, end, true
}

func split(path string) (root string, steps []string) {
	const separator = string(filepath.Separator)
	volume := filepath.VolumeName(path)
	return volume + separator, strings.Split(path[len(volume):], separator)
}
