// Command demo starts a throwaway node, gets two pods stuck on it, and shows podmedic freeing them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/podmedic/podmedic/test/internal/node"
)

const exitInterrupted = 130

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case interrupted:
		fmt.Fprintln(os.Stderr, "Interrupted.")
		os.Exit(exitInterrupted)
	case errors.Is(err, node.ErrNeedsRoot):
		fmt.Fprintln(os.Stderr, `The demo runs a real kubelet, which needs root. Try: sudo env "PATH=$PATH" make demo`)
		os.Exit(1)
	case err != nil:
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	heading("Starting a one-node cluster. The first run installs its programs, which takes some minutes.")
	n, err := node.Start(ctx, node.Options{})
	if err != nil {
		return err
	}
	defer func() {
		heading("Removing the cluster.")
		err = errors.Join(err, n.Close())
	}()
	t := &terminal{node: n}
	getStuck(ctx, t)
	deploy(ctx, t)
	showFreed(ctx, t)
	return t.err
}
