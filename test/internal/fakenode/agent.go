package fakenode

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/podmedic/podmedic/cri"
)

const configHeader = "apiVersion: podmedic.io/v1alpha1\nkind: AgentConfiguration\n"

var listenAddress = regexp.MustCompile(`"listen":"(127\.0\.0\.1:\d+)"`)

// Agent is a "podmedic run" process. It ends with the test, at the latest.
type Agent struct {
	node         *Node
	dir, address string
	cmd          *exec.Cmd
	exited       chan struct{}
}

// StartAgent starts the agent, and returns once it listens. The configuration has no apiVersion and kind.
func (n *Node) StartAgent(config string) *Agent {
	n.tb.Helper()
	a := &Agent{node: n, dir: n.tb.TempDir(), exited: make(chan struct{})}
	a.Configure(config)
	log, err := os.Create(filepath.Join(a.dir, "log"))
	a.check(err)
	defer log.Close()
	a.cmd = exec.Command(binary, "run", "--profiler", "--listen=127.0.0.1:0", "--node-name="+nodeName,
		"--config="+filepath.Join(a.dir, "config", "config.yaml"), "--kubeconfig="+n.API.Kubeconfig(), "--runtime-endpoint="+n.Runtime.Endpoint())
	// The caller's environment could point the agent at a proxy, or make it think that it is in a pod.
	a.cmd.Env = []string{"HOME=" + a.dir}
	a.cmd.Stdout, a.cmd.Stderr = log, log
	a.cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	a.check(a.cmd.Start())
	go func() {
		_ = a.cmd.Wait() // Agent.Wait reports the exit code.
		close(a.exited)
	}()
	n.tb.Cleanup(func() {
		a.Kill()
		if code := a.cmd.ProcessState.ExitCode(); code > 0 {
			n.tb.Errorf("the agent exited with code %d", code)
		}
		if output := a.Log(); n.tb.Failed() {
			n.tb.Logf("the end of the agent's log:\n%s", output[max(0, len(output)-6000):])
		}
	})
	n.Await("the agent to listen", func() bool { return a.hasExited() || listenAddress.MatchString(a.Log()) })
	if a.hasExited() {
		n.tb.FailNow()
	}
	a.address = listenAddress.FindStringSubmatch(a.Log())[1]
	return a
}

func (a *Agent) check(err error) {
	a.node.tb.Helper()
	if err != nil {
		a.node.tb.Fatal(err)
	}
}

// Configure replaces the configuration file in one step.
func (a *Agent) Configure(config string) {
	draft, folder := filepath.Join(a.dir, "draft"), filepath.Join(a.dir, "config")
	a.check(os.MkdirAll(folder, 0o755))
	a.check(os.WriteFile(draft, []byte(configHeader+config+"\n"), 0o644))
	a.check(os.Rename(draft, filepath.Join(folder, "config.yaml")))
}

// PID returns the process ID.
func (a *Agent) PID() int { return a.cmd.Process.Pid }

// Signal sends the agent a signal.
func (a *Agent) Signal(signal syscall.Signal) { a.check(a.cmd.Process.Signal(signal)) }

// Kill returns once the agent is dead.
func (a *Agent) Kill() {
	_ = a.cmd.Process.Kill() // It may have exited.
	<-a.exited
}

// Wait returns the exit code once the agent has ended: -1 if a signal ended it.
func (a *Agent) Wait() int {
	a.node.tb.Helper()
	a.node.Await("the agent to exit", a.hasExited)
	return a.cmd.ProcessState.ExitCode()
}

func (a *Agent) hasExited() bool {
	select {
	case <-a.exited:
		return true
	default:
		return false
	}
}

// Log returns the agent's output so far.
func (a *Agent) Log() string {
	log, err := os.ReadFile(filepath.Join(a.dir, "log"))
	a.check(err)
	return string(log)
}

// AwaitLog waits until the agent has logged the text.
func (a *Agent) AwaitLog(text string) {
	a.node.tb.Helper()
	a.node.Await("the log to say "+text, func() bool { return strings.Contains(a.Log(), text) })
}

// Address returns where the agent serves HTTP.
func (a *Agent) Address() string { return a.address }

// Get returns the status code and the body of one of the agent's endpoints.
func (a *Agent) Get(path string) (code int, body string) {
	a.node.tb.Helper()
	// On a busy machine, the agent can time a connection out before the request is sent.
	a.node.Await("an answer to "+path, func() bool {
		response, err := http.Get("http://" + a.address + path)
		if err != nil {
			if a.hasExited() {
				a.check(err)
			}
			return false
		}
		defer response.Body.Close()
		content, err := io.ReadAll(response.Body)
		code, body = response.StatusCode, string(content)
		return err == nil
	})
	return code, body
}

// AwaitReady waits until /readyz answers 200.
func (a *Agent) AwaitReady() {
	a.node.tb.Helper()
	a.node.Await("the agent to be ready", func() bool {
		code, _ := a.Get("/readyz")
		return code == http.StatusOK
	})
}

// Metric returns the value of a series, named as /metrics prints it, or -1 if there is none.
func (a *Agent) Metric(series string) float64 {
	a.node.tb.Helper()
	_, body := a.Get("/metrics")
	for line := range strings.Lines(body) {
		if text, ok := strings.CutPrefix(line, series+" "); ok {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			a.check(err)
			return value
		}
	}
	return -1
}

// AwaitMetric waits until the series has the value.
func (a *Agent) AwaitMetric(series string, value float64) {
	a.node.tb.Helper()
	a.node.Await(series+" to be "+strconv.FormatFloat(value, 'g', -1, 64), func() bool { return a.Metric(series) == value })
}

// AwaitStream waits until the agent follows the runtime in that way.
func (a *Agent) AwaitStream(mode cri.Stream) {
	a.node.tb.Helper()
	a.AwaitMetric(`podmedic_runtime_stream{mode="`+string(mode)+`"}`, 1)
}
