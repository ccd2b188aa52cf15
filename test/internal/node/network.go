package node

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// serviceIP is the address of the "kubernetes" Service. There is no kube-proxy, so the node
// itself answers there.
const serviceIP = "10.213.0.1"

func (n *Node) configureNetwork(ctx context.Context) error {
	for _, args := range []string{
		"link set lo up",
		"link add uplink type bridge",
		"addr add " + IP + "/24 dev uplink",
		"addr add " + serviceIP + "/32 dev uplink",
		"link set uplink up",
		"route add default dev uplink",
	} {
		if _, err := output(n.Command(ctx, "busybox", strings.Fields("ip "+args)...)); err != nil {
			return err
		}
	}
	return nil
}

// DialContext connects to an IP address and port in the cluster's network: the node's or a pod's.
func (n *Node) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	// A name would be resolved and dialled on other threads, and so in the machine's network.
	if host, _, err := net.SplitHostPort(address); err != nil || net.ParseIP(host) == nil {
		return nil, fmt.Errorf("dial %q in the test cluster: want an IP address and a port", address)
	}
	var conn net.Conn
	err := n.InNetwork(func() (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, network, address)
		return err
	})
	return conn, err
}

// HTTPClient returns a client that dials with DialContext.
func (n *Node) HTTPClient() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: n.DialContext, DisableKeepAlives: true}}
}

// InNetwork calls f on a thread that is in the cluster's network. Sockets that f opens and
// processes that it starts stay there; goroutines that it starts are outside.
func (n *Node) InNetwork(f func() error) error {
	cluster, err := os.Open(networkPath(n.keeper.pid))
	if err != nil {
		return fmt.Errorf("the test cluster is gone: %w", err)
	}
	defer func() { _ = cluster.Close() }()

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	home, err := os.Open("/proc/thread-self/ns/net")
	if err != nil {
		return err
	}
	defer func() { _ = home.Close() }()
	if err := unix.Setns(int(cluster.Fd()), unix.CLONE_NEWNET); err != nil {
		return fmt.Errorf("enter the cluster's network: %w", err)
	}
	defer func() {
		if err := unix.Setns(int(home.Fd()), unix.CLONE_NEWNET); err != nil {
			panic(errors.Join(errors.New("a thread cannot leave the cluster's network"), err))
		}
	}()
	return f()
}

func networkPath(pid int) string { return fmt.Sprintf("/proc/%d/ns/net", pid) }

// networkMembers lists the live processes that share a process's network namespace.
func networkMembers(pid int) ([]int, error) {
	namespace, err := os.Readlink(networkPath(pid))
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var members []int
	for _, entry := range entries {
		other, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if link, err := os.Readlink(networkPath(other)); err == nil && link == namespace {
			members = append(members, other)
		}
	}
	return members, nil
}
