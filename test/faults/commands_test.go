package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/streaming/pkg/httpstream/wsstream"

	"github.com/podmedic/podmedic/internal/snapshot"
	"github.com/podmedic/podmedic/test/internal/fakenode"
)

// commands runs the agent's own binary, as kubectl exec would.
type commands struct {
	t      *testing.T
	binary string
	// onNode are the agent's flags that say where the node is.
	onNode []string
}

func commandsBeside(t *testing.T, n *fakenode.Node, pid int) commands {
	t.Helper()
	binary, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	must(t, err)
	line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	must(t, err)
	c := commands{t, binary, slices.DeleteFunc(strings.Split(string(line), "\x00"), func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return !slices.Contains([]string{"--config", "--kubeconfig", "--node-name", "--runtime-endpoint"}, name)
	})}
	n.Await("a snapshot", func() bool { return c.command("podmedic", c.here("snapshot")...).Run() == nil })
	return c
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c commands) here(args ...string) []string { return slices.Concat(args, c.onNode) }

func (c commands) command(name string, args ...string) *osexec.Cmd {
	cmd := osexec.CommandContext(c.t.Context(), c.binary, args...)
	cmd.Args[0], cmd.Env = name, []string{"HOME=" + c.t.TempDir()}
	return cmd
}

func (c commands) run(name string, args ...string) (stdout, stderr string) {
	c.t.Helper()
	var out, errOut strings.Builder
	cmd := c.command(name, args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); err != nil {
		c.t.Fatalf("%s %v: %v: %s", name, args, err, &errOut)
	}
	return out.String(), errOut.String()
}

func (c commands) snapshot(args ...string) (taken *snapshot.Snapshot, stderr string) {
	c.t.Helper()
	stdout, stderr := c.run("podmedic", args...)
	taken, err := snapshot.Read(strings.NewReader(stdout))
	must(c.t, err)
	return taken, stderr
}

func (c commands) file(content string) string {
	path := filepath.Join(c.t.TempDir(), "file")
	must(c.t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// expectSays ignores where the lines are broken.
func expectSays(t *testing.T, what, output string, passages ...string) {
	t.Helper()
	for _, passage := range passages {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), passage) {
			t.Errorf("%s lacks %q:\n%s", what, passage, output)
		}
	}
}

func TestCommandsUseTheConfigurationInForce(t *testing.T) {
	t.Parallel()
	const loaded, refused = "podmedic_config_last_reload_successful", "has refused a configuration file"
	n := fakenode.New(t)
	heldPod(n, "pod")
	agent := n.StartAgent("dryRun: true")
	c := commandsBeside(t, n, agent.PID())
	taken, stderr := c.snapshot(c.here("snapshot")...)
	expect(t, "with a good file, the refusal and the warnings", taken.ConfigRefusal+taken.AgentError+stderr, "")

	for _, file := range []struct{ content, cause string }{
		{"dryRun: false\nrulez: {}", "rulez"},
		{"sidecars: {linger: 1s}", "may be half-written"},
	} {
		agent.Configure(file.content)
		agent.AwaitLog(file.cause)
		agent.AwaitMetric(loaded, 0)
		taken, stderr = c.snapshot(c.here("snapshot")...)
		expect(t, "dryRun in the snapshot", taken.Policy.DryRun, true)
		expectSays(t, "the snapshot's refusal", taken.ConfigRefusal, file.cause)
		expectSays(t, "snapshot's warning", stderr, refused, file.cause)

		saved, _ := c.run("podmedic", c.here("snapshot")...)
		for _, args := range [][]string{c.here("explain"), c.here("explain", "pod"), c.here("explain", "-o", "json"), {"explain", "--from", c.file(saved)}} {
			stdout, _ := c.run("podmedic", args...)
			expectSays(t, fmt.Sprint(args), stdout, refused, file.cause)
		}
	}

	// Other files are not the agent's, so they are read.
	otherFiles := slices.DeleteFunc(c.here("snapshot"), func(arg string) bool { return strings.HasPrefix(arg, "--config=") })
	taken, stderr = c.snapshot(append(otherFiles, "--config="+c.file("dryRun: false\n"))...)
	expect(t, "with other files, dryRun", taken.Policy.DryRun, false)
	expect(t, "with other files, the refusal and the warnings", taken.ConfigRefusal+stderr, "")

	agent.Signal(syscall.SIGSTOP)
	n.Await("a snapshot without the frozen agent", func() bool {
		taken, stderr = c.snapshot(c.here("snapshot")...)
		return taken.AgentError != ""
	})
	expect(t, "with a frozen agent, dryRun", taken.Policy.DryRun, false)
	expectSays(t, "snapshot's warning", stderr, "could not be asked", "no answer within")

	agent.Kill()
	taken, stderr = c.snapshot(c.here("snapshot")...)
	expect(t, "with no agent, dryRun", taken.Policy.DryRun, false)
	expect(t, "with no agent, the refusal and the warnings", taken.ConfigRefusal+taken.AgentError+stderr, "")
}

func TestCommandsWarnOfAnotherVersion(t *testing.T) {
	t.Parallel()
	n := fakenode.New(t)
	c := commandsBeside(t, n, n.StartAgent("dryRun: true").PID())
	taken, _ := c.snapshot(c.here("snapshot")...)
	own := taken.TakenBy
	for takenBy, warns := range map[string]bool{own: false, "podmedic v0.0.9": true} {
		taken.TakenBy = takenBy
		var saved bytes.Buffer
		must(t, taken.Write(&saved))
		cluster := []string{"--node-name=" + taken.NodeName, "--server=" + agentThatAnswers(t, saved.Bytes())}
		for _, args := range [][]string{
			{"explain", "-o", "json", "--from", c.file(saved.String())},
			append([]string{"explain", "-o", "json"}, cluster...),
			append([]string{"snapshot"}, cluster...),
		} {
			stdout, stderr := c.run("kubectl-podmedic", args...)
			expect(t, fmt.Sprint(args, " prints only JSON"), json.Valid([]byte(stdout)), true)
			if warns {
				expectSays(t, fmt.Sprint(args), stderr, "Warning:", takenBy, strings.TrimPrefix(own, "podmedic "))
			} else {
				expect(t, fmt.Sprint(args, " warns"), stderr, "")
			}
		}
	}
}

// agentThatAnswers returns the URL of an API server with one agent, in which every exec prints the answer.
func agentThatAnswers(t *testing.T, answer []byte) string {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/v1/namespaces/podmedic/pods", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(corev1.PodList{Items: []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Namespace: "podmedic", Name: "agent"}}}})
	})
	routes.HandleFunc("GET /api/v1/namespaces/podmedic/pods/agent/exec", func(w http.ResponseWriter, r *http.Request) {
		conn := wsstream.NewConn(map[string]wsstream.ChannelProtocolConfig{
			remotecommand.StreamProtocolV5Name: {Binary: true, Channels: slices.Repeat([]wsstream.ChannelType{wsstream.WriteChannel}, 4)},
		})
		_, channels, err := conn.Open(w, r)
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		_, _ = channels[remotecommand.StreamStdOut].Write(answer)
		_ = json.NewEncoder(channels[remotecommand.StreamErr]).Encode(metav1.Status{Status: metav1.StatusSuccess})
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}
