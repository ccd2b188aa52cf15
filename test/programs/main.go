// Command programs installs the test node's programs, for each version of Kubernetes that is named
// or else for the default. The tests would do so too, but "go test" hides their progress, and a
// compilation would count against their timeout.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/podmedic/podmedic/test/internal/node"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "programs:", err)
		os.Exit(1)
	}
}

func run(versions []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(versions) == 0 {
		return node.Install(ctx, node.Options{})
	}
	for _, version := range versions {
		if err := node.Install(ctx, node.Options{Kubernetes: version}); err != nil {
			return err
		}
	}
	return nil
}
