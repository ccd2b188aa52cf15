package node

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// Command prepares a command in the cluster's network, with the caller's files and processes.
// The cluster's programs come first on its PATH, and KUBECONFIG is the administrator's. The
// process that starts is the command itself, so it can be signalled. Close kills it.
func (n *Node) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return n.nsenter(ctx, []string{"--net=" + networkPath(n.keeper.pid)}, name, args)
}

// NodeCommand is Command on the node: it sees the node's processes and its /run, /var/log and
// /var/lib, starts in "/", and also ends with a reboot. The process that starts is a parent that
// passes on the exit code but no signal; to signal the command, find it with FindProcess.
func (n *Node) NodeCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	machine, err := n.runningMachine()
	if err != nil {
		return &exec.Cmd{Path: name, Err: err}
	}
	return n.nsenter(ctx, []string{"--target=" + strconv.Itoa(machine.pid), "--net", "--mount", "--pid"}, name, args)
}

// Kubectl runs the cluster's own kubectl and returns its standard output.
func (n *Node) Kubectl(ctx context.Context, args ...string) (string, error) {
	return output(n.Command(ctx, "kubectl", args...))
}

func (n *Node) nsenter(ctx context.Context, namespaces []string, name string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "nsenter", slices.Concat(namespaces, []string{"--", name}, args)...)
	cmd.Env = append(os.Environ(),
		"PATH="+n.programs.searchPath(),
		"KUBECONFIG="+n.Kubeconfig(),
		"KUBECACHEDIR="+n.path("kubectl-cache"),
		"KUBERC=off",
		"CONTAINERD_ADDRESS="+n.CRISocket(),
		"CONTAINERD_NAMESPACE=k8s.io",
	)
	return cmd
}

// output runs a command and puts its standard error into the error.
func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(stdout), err
}
