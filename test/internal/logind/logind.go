// Package logind imitates systemd-logind on a test node, so that a test can announce a shutdown to
// the kubelet. It serves on a D-Bus of its own, in the node's private /run.
package logind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"

	"github.com/podmedic/podmedic/test/internal/node"
	"github.com/podmedic/podmedic/test/internal/tools"
)

const (
	busName    = "org.freedesktop.login1"
	objectPath = "/org/freedesktop/login1"
	manager    = "org.freedesktop.login1.Manager"

	// socket is where the kubelet looks for the system bus, by way of the link /var/run.
	socket    = "/run/dbus/system_bus_socket"
	busConfig = `<busconfig>
  <listen>unix:path=` + socket + `</listen>
  <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
</busconfig>`
)

// Logind is the imitation. Its bus ends with the node or a reboot.
type Logind struct {
	bus *dbus.Conn
	// lock stands for an inhibitor lock, which a client holds as an open file.
	lock      *os.File
	inhibited atomic.Bool
}

// CheckPrivate fails on a machine where a test node's kubelet would reach the machine's own system bus.
// Call it before starting a kubelet that has a shutdownGracePeriod.
func CheckPrivate() error {
	if dir, err := filepath.EvalSymlinks("/var/run"); err != nil || dir != "/run" {
		return errors.New("/var/run is not a link to /run, so a test node has no system bus of its own")
	}
	return nil
}

// Start starts the bus and serves on it. A kubelet connects only when it starts.
func Start(ctx context.Context, n *node.Node) (*Logind, error) {
	address, err := startBus(ctx, n)
	if err != nil {
		return nil, fmt.Errorf("start the node's D-Bus: %w", err)
	}
	l := &Logind{}
	if l.bus, err = dbus.Connect(address); err != nil {
		return nil, err
	}
	if err := l.serve(); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func (l *Logind) serve() (err error) {
	if l.lock, err = os.Open(os.DevNull); err != nil {
		return err
	}
	inhibit := func(_, _, _, _ string) (dbus.UnixFD, *dbus.Error) {
		l.inhibited.Store(true)
		return dbus.UnixFD(l.lock.Fd()), nil
	}
	if err := l.bus.ExportMethodTable(map[string]any{"Inhibit": inhibit}, objectPath, manager); err != nil {
		return err
	}
	// With less than it needs, the kubelet would ask systemd to change this.
	delay := &prop.Prop{Value: uint64(time.Hour.Microseconds())}
	if _, err := prop.Export(l.bus, objectPath, prop.Map{manager: {"InhibitDelayMaxUSec": delay}}); err != nil {
		return err
	}
	_, err = l.bus.RequestName(busName, dbus.NameFlagDoNotQueue)
	return err
}

// Inhibited reports whether a client has asked to delay a shutdown. The kubelet subscribes just after.
func (l *Logind) Inhibited() bool { return l.inhibited.Load() }

// AnnounceShutdown tells the subscribers that the node is about to go down. It stays up.
func (l *Logind) AnnounceShutdown() error {
	return l.bus.Emit(objectPath, manager+".PrepareForShutdown", true)
}

// Close leaves the bus.
func (l *Logind) Close() error { return errors.Join(l.bus.Close(), l.lock.Close()) }

func startBus(ctx context.Context, n *node.Node) (address string, err error) {
	path, err := n.NodePath(socket)
	if err != nil {
		return "", err
	}
	config := filepath.Join(n.Dir(), "dbus.conf")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(config, []byte(busConfig), 0o644)); err != nil {
		return "", err
	}
	daemon, err := daemonCommand(ctx, n, "--config-file="+config, "--fork", "--nopidfile")
	if err != nil {
		return "", err
	}
	// It forks once it listens.
	if output, err := daemon.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return "unix:path=" + path, nil
}

func daemonCommand(ctx context.Context, n *node.Node, args ...string) (*exec.Cmd, error) {
	cache, err := tools.OpenCache(n.Options.Logf)
	if err != nil {
		return nil, err
	}
	root, err := cache.Debian(ctx, "dbus-daemon")
	if err != nil {
		return nil, err
	}
	var dirs []string
	// The libraries are those that a minimal Debian lacks.
	for _, pkg := range []string{"libapparmor1", "libdbus-1-3", "libexpat1"} {
		library, err := cache.Debian(ctx, pkg)
		if err != nil {
			return nil, err
		}
		for _, pattern := range []string{"lib/*-linux-*", "usr/lib/*-linux-*"} {
			found, _ := filepath.Glob(filepath.Join(library, pattern)) // The pattern is well formed.
			dirs = append(dirs, found...)
		}
	}
	daemon := n.NodeCommand(ctx, filepath.Join(root, "usr/bin/dbus-daemon"), args...)
	daemon.Env = append(daemon.Env, "LD_LIBRARY_PATH="+strings.Join(dirs, ":"))
	return daemon, nil
}
