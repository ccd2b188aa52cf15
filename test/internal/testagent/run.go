package testagent

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/podmedic/podmedic/test/internal/node"
)

// Run is Start on the test node. By default it runs this checkout's binary with the administrator's
// kubeconfig. The process ends with the node, at the latest.
func Run(ctx context.Context, n *node.Node, options ProcessOptions) (*Process, error) {
	dir, err := os.MkdirTemp(n.Dir(), "agent-")
	if err != nil {
		return nil, err
	}
	// The node may not see the checkout, and a path of its own tells this process from others.
	binary := filepath.Join(dir, "podmedic")
	if err := install(ctx, options.Binary, binary); err != nil {
		return nil, err
	}
	options.Binary = binary
	options.Kubeconfig = cmp.Or(options.Kubeconfig, n.Kubeconfig())
	options.NodeName = cmp.Or(options.NodeName, node.Name)
	options.RuntimeEndpoint = cmp.Or(options.RuntimeEndpoint, "unix://"+n.CRISocket())
	return Start(Host{
		Dir: dir, FindProcess: n.FindProcess, Client: n.HTTPClient(),
		Command: func(name string, args ...string) *exec.Cmd {
			return n.NodeCommand(context.WithoutCancel(ctx), name, args...)
		},
	}, options)
}
