package testagent

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"syscall"
)

// ProcessOptions say how to start "podmedic run". Run gives each a default that names the test node.
type ProcessOptions struct {
	// Binary is the path of the program.
	Binary string
	// Config is the configuration file, without its apiVersion and kind.
	Config          string
	Kubeconfig      string
	NodeName        string
	RuntimeEndpoint string
	// Flags are added to those that the other options make.
	Flags []string
	// Wrapper is a command that executes the agent in its own place, such as setpriv or env.
	Wrapper []string
}

// Host is where a Process runs.
type Host struct {
	// Dir is a folder for this process alone.
	Dir     string
	Command func(name string, args ...string) *exec.Cmd
	// FindProcess returns the ID of the process that runs a program. It is nil unless Command starts
	// the program under a parent, which passes on the exit code but no signal.
	FindProcess func(path string) (int, error)
	// Client reaches the host's loopback address.
	Client *http.Client
}

// Process is the agent as a plain process.
type Process struct {
	host    Host
	binary  string
	cmd     *exec.Cmd
	done    chan struct{}
	address atomic.Pointer[string]
}

// The kernel chooses the port, so that several agents can share a host, and the agent logs it.
var listenAddress = regexp.MustCompile(`"listen":"(127\.0\.0\.1:\d+)"`)

// Start starts the agent and does not wait for it; see AwaitReady.
func Start(host Host, options ProcessOptions) (*Process, error) {
	p := &Process{host: host, binary: options.Binary, done: make(chan struct{})}
	if err := p.Configure(options.Config); err != nil {
		return nil, err
	}
	log, err := os.Create(p.logPath())
	if err != nil {
		return nil, err
	}
	defer log.Close()

	args := slices.Concat(options.Wrapper, []string{options.Binary, "run",
		"--config=" + p.configPath(),
		"--kubeconfig=" + options.Kubeconfig,
		"--node-name=" + options.NodeName,
		"--runtime-endpoint=" + options.RuntimeEndpoint,
		"--listen=127.0.0.1:0",
	}, options.Flags)
	p.cmd = host.Command(args[0], args[1:]...)
	p.cmd.Stdout, p.cmd.Stderr = log, log
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.cmd.Wait() // Process.Wait reports the exit code.
		close(p.done)
	}()
	return p, nil
}

// Configure replaces the configuration file in one step. The text has no apiVersion and kind.
func (p *Process) Configure(config string) error {
	// The agent watches the file's folder, so the draft and the log are kept out of it.
	draft := filepath.Join(p.host.Dir, "draft")
	if err := os.MkdirAll(filepath.Dir(p.configPath()), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(draft, []byte(configHeader+config+"\n"), 0o644); err != nil {
		return err
	}
	return os.Rename(draft, p.configPath())
}

// PID returns the agent's process ID, as the caller sees it.
func (p *Process) PID() (int, error) {
	if p.host.FindProcess == nil {
		return p.cmd.Process.Pid, nil
	}
	return p.host.FindProcess(p.binary)
}

// Signal sends the agent a signal. SIGSTOP freezes it, until any other is sent.
func (p *Process) Signal(signal syscall.Signal) error {
	var err error
	if p.host.FindProcess == nil {
		err = p.cmd.Process.Signal(signal)
	} else {
		err = p.signalChild(signal)
	}
	if err == nil && signal != syscall.SIGSTOP {
		// On the node this reaches the parent, which stops along with its child. It may have exited by now.
		_ = p.cmd.Process.Signal(syscall.SIGCONT)
	}
	return err
}

func (p *Process) signalChild(signal syscall.Signal) error {
	pid, err := p.PID()
	if err != nil {
		return err
	}
	return syscall.Kill(pid, signal)
}

// Exited reports whether the agent has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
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

// Address returns where the agent serves HTTP. It is an error until the agent listens.
func (p *Process) Address() (string, error) {
	if known := p.address.Load(); known != nil {
		return *known, nil
	}
	log, err := os.ReadFile(p.logPath())
	if err != nil {
		return "", err
	}
	match := listenAddress.FindSubmatch(log)
	if match == nil {
		return "", errors.New("the agent does not listen yet")
	}
	address := string(match[1])
	p.address.Store(&address)
	return address, nil
}

// Logs implements Agent.
func (p *Process) Logs(context.Context) (string, error) {
	log, err := os.ReadFile(p.logPath())
	return string(log), err
}

// Get implements Agent.
func (p *Process) Get(ctx context.Context, path string) (int, string, error) {
	address, err := p.Address()
	if err != nil {
		return 0, "", err
	}
	return get(ctx, p.host.Client, address, path)
}

func (p *Process) configPath() string { return filepath.Join(p.host.Dir, "config", "config.yaml") }
func (p *Process) logPath() string    { return filepath.Join(p.host.Dir, "log") }
