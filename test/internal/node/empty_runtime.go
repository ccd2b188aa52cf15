package node

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// StartEmptyRuntime starts a second containerd on the node, which no kubelet uses, and returns its
// socket once that exists. It ends with the node.
func (n *Node) StartEmptyRuntime(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp(n.dir, "empty-")
	if err != nil {
		return "", err
	}
	socket := filepath.Join(dir, "containerd.sock")
	// Under its bare name, PID does not take it for the node's own.
	cmd := n.NodeCommand(context.WithoutCancel(ctx), string(Containerd), "--config="+n.path("containerd.toml"),
		"--root="+filepath.Join(dir, "root"), "--state="+filepath.Join(dir, "state"), "--address="+socket)
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("start a second containerd: %w", err)
	}
	go func() { _ = cmd.Wait() }()
	return socket, n.await(ctx, Containerd, func(context.Context) error {
		_, err := os.Stat(socket)
		return err
	})
}
