// Package config reads the agent's configuration files, merges them, and follows their changes.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/podmedic/podmedic/cri"
	"github.com/podmedic/podmedic/reconcile"
)

// maxFileSize is also the most that a ConfigMap can hold.
const maxFileSize = 1 << 20

// Config is what the files say together.
type Config struct {
	// Policy holds only what a file sets, because the defaults depend on the runtime.
	Policy  reconcile.Policy
	Runtime Runtime
}

// Runtime says how to reach the container runtime. A change takes a restart.
type Runtime struct {
	Stream cri.Stream `json:"stream"`
	// Endpoint is empty unless a file sets it.
	Endpoint string `json:"endpoint"`
}

// Load reads the files and merges them. Later files win, maps merge by key and lists replace,
// but any file can switch dryRun on. The first file must exist; the others may be absent.
func Load(paths []string) (Config, error) {
	watcher, err := NewWatcher(paths)
	if err != nil {
		return Config{}, err
	}
	return watcher.Current(), nil
}

// A setting is one key that a file sets, with its checked value.
type setting struct {
	key   string
	apply func(*Config)
}

// A layer is what one file says.
type layer struct {
	settings []setting
	// blank is true for a file that holds no more than comments.
	blank bool
	// openEnded is the key of a value that runs into the end of the file with nothing to close it.
	openEnded string
}

func (l layer) sets(key string) bool {
	return slices.ContainsFunc(l.settings, func(s setting) bool { return s.key == key })
}

func merge(layers ...layer) Config {
	merged := Config{Runtime: Runtime{Stream: cri.StreamAuto}}
	for _, l := range layers {
		for _, s := range l.settings {
			s.apply(&merged)
		}
	}
	return merged
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = f.Close() }()

	data, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if err != nil {
		return nil, fileError(path, err)
	}
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s: the file is larger than 1 MiB", path)
	}
	return data, nil
}

// fileError puts the path first, as in every other error of this package, and only once.
func fileError(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
