package node

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// LogsEnv names a folder in which New keeps the service logs of each failed test.
const LogsEnv = "PODMEDIC_TEST_LOGS"

// Require skips a test that needs the real node under -short, or without root.
// With CI=true a missing root fails it instead, so that CI cannot pass by leaving tests out.
func Require(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("left out by -short: it needs the real node")
	}
	if os.Geteuid() == 0 {
		return
	}
	if ci, _ := strconv.ParseBool(os.Getenv("CI")); ci {
		tb.Fatalf("%v, and CI may not leave tests out", ErrNeedsRoot)
	}
	tb.Skipf("left out: %v", ErrNeedsRoot)
}

// New calls Require, and starts a cluster that ends with the test.
func New(tb testing.TB, options Options) *Node {
	tb.Helper()
	Require(tb)
	n, err := Start(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := n.checkWorkDir(); err != nil {
			tb.Error(err)
		}
		if tb.Failed() {
			n.keepLogs(tb)
		}
		if err := n.Close(); err != nil {
			tb.Error(err)
		}
	})
	return n
}

func (n *Node) keepLogs(tb testing.TB) {
	base := os.Getenv(LogsEnv)
	if base == "" {
		tb.Logf("To keep the node's logs, set %s to a folder.", LogsEnv)
		return
	}
	dir := filepath.Join(base, tb.Name(), filepath.Base(n.dir))
	if err := os.CopyFS(dir, os.DirFS(n.path("log"))); err != nil {
		tb.Errorf("keep the node's logs: %v", err)
	}
	tb.Logf("The node's logs are in %s.", dir)
}
