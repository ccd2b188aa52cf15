package testagent

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"syscall"

	"github.com/podmedic/podmedic/test/internal/node"
)

// ProcessOptions are the flags of "podmedic run". The defaults all name the test node.
type ProcessOptions struct {
	// Config is the configuration file, without its apiVersion and kind.
	Config string
	// Kubeconfig is the administrator's by default.
	Kubeconfig      string
	NodeName        string
	RuntimeEndpoint string
	// Wrapper is a command that executes the agent in its own place, such as setpriv or env.
	Wrapper []string
}

// Process is the agent as a plain process on the node. It ends with the node, at the latest.
type Process struct {
	node *node.Node
	dir  string
	port string
	cmd  *exec.Cmd
	done chan struct{}
}

// started gives each process its own port, so that several can share a node.
var started atomic.Int32

// Run starts the agent and does not wait for it; see AwaitReady.
func Run(ctx context.Context, n *node.Node, options ProcessOptions) (*Process, error) {
	shipped, err := build()
	if err != nil {
		return nil, err
	}
	p := &Process{node: n, port: strconv.Itoa(20000 + int(started.Add(1))), done: make(chan struct{})}
	if p.dir, err = os.MkdirTemp(n.Dir(), "agent-"); err != nil {
		return nil, err
	}
	// The node may not see the checkout, and a path of its own tells this process from others.
	// Another process writes it: a fork from this one could hold it open, and so keep it from running.
	install := exec.CommandContext(ctx, "install", "/dev/stdin", p.binary())
	install.Stdin = bytes.NewReader(shipped.binary)
	if output, err := install.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s: %w: %s", install, err, output)
	}
	config := filepath.Join(p.dir, "config.yaml")
	if err := os.WriteFile(config, []byte(configHeader+options.Config), 0o644); err != nil {
		return nil, err
	}
	log, err := os.Create(p.logPath())
	if err != nil {
		return nil, err
	}
	defer log.Close()

	args := slices.Concat(options.Wrapper, []string{p.binary(), "run",
		"--config=" + config,
		"--kubeconfig=" + cmp.Or(options.Kubeconfig, n.Kubeconfig()),
		"--node-name=" + cmp.Or(options.NodeName, node.Name),
		"--runtime-endpoint=" + cmp.Or(options.RuntimeEndpoint, "unix://"+n.CRISocket()),
		"--listen=127.0.0.1:" + p.port,
	})
	p.cmd = n.NodeCommand(context.WithoutCancel(ctx), args[0], args[1:]...)
	p.cmd.Stdout, p.cmd.Stderr = log, log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // Wait reports the exit code.
		close(p.done)
	}()
	return p, nil
}

// PID returns the agent's process ID, as the caller sees it.
func (p *Process) PID() (int, error) { return p.node.FindProcess(p.binary()) }

// Signal sends the agent a signal. SIGSTOP freezes it, until any other is sent.
func (p *Process) Signal(signal syscall.Signal) error {
	pid, err := p.PID()
	if err != nil {
		return err
	}
	if err := syscall.Kill(pid, signal); err != nil {
		return err
	}
	if signal != syscall.SIGSTOP {
		// The parent, nsenter, stops along with its child. It may have exited by now.
		_ = p.cmd.Process.Signal(syscall.SIGCONT)
	}
	return nil
}

// Wait returns the exit code once the agent has ended: -1 if a signal ended it.
func (p *Process) Wait(ctx context.Context) (int, error) {
	select {
	case <-p.done:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// Logs implements Agent.
func (p *Process) Logs(context.Context) (string, error) {
	log, err := os.ReadFile(p.logPath())
	return string(log), err
}

// Get implements Agent.
func (p *Process) Get(ctx context.Context, path string) (int, string, error) {
	return get(ctx, p.node, "127.0.0.1", p.port, path)
}

func (p *Process) binary() string  { return filepath.Join(p.dir, "podmedic") }
func (p *Process) logPath() string { return filepath.Join(p.dir, "log") }
