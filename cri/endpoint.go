package cri

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"time"
)

// wellKnownSockets are tried in this order. The distributions' own come first, since their nodes may
// also run an unrelated containerd at the usual path.
var wellKnownSockets = []string{
	"/run/k3s/containerd/containerd.sock",
	"/run/k0s/containerd.sock",
	"/var/snap/microk8s/common/run/containerd.sock",
	"/var/run/crio/crio.sock",
	"/var/run/cri-dockerd.sock",
	"/run/containerd/containerd.sock",
	"/run/dockershim.sock",
}

// findSocket returns the path of the endpoint's socket or, without one, the first candidate that exists.
func findSocket(endpoint string, candidates []string) (string, error) {
	if endpoint != "" {
		path := strings.TrimPrefix(endpoint, "unix://")
		if strings.Contains(path, "://") {
			return "", fmt.Errorf("runtime endpoint %q is not a Unix socket: give it as unix:///path/to/socket", endpoint)
		}
		return path, checkSocket(path)
	}
	for _, path := range candidates {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return path, checkSocket(path)
		}
	}
	return "", fmt.Errorf("no runtime socket found at %s: mount the socket's folder into the pod, or name the socket with --runtime-endpoint",
		strings.Join(candidates, ", "))
}

// checkSocket finds the faults that waiting will not cure. A runtime that is merely down passes.
func checkSocket(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Type() != fs.ModeSocket {
		return fmt.Errorf("%s is not a socket: set --runtime-endpoint to the kubelet's containerRuntimeEndpoint", path)
	}
	conn, err := net.DialTimeout("unix", path, time.Second)
	switch {
	case err == nil:
		return conn.Close()
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the runtime socket %s does not exist: set --runtime-endpoint to the kubelet's containerRuntimeEndpoint, and mount its folder into the pod", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("permission denied on the runtime socket %s: run as the socket's owner (root), and under SELinux with a type that may use it, such as spc_t", path)
	}
	return nil
}
