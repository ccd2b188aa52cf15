// Command apidiff fails if a public package's exported API is not compatible with the last release's.
// It must be run in the checkout.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/podmedic/podmedic/test/internal/tools"
)

const module = "github.com/podmedic/podmedic/"

var publicPackages = []string{"reconcile", "cri", "metrics"}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "apidiff:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cache, err := tools.OpenCache(log.Printf)
	if err != nil {
		return err
	}
	apidiff, err := cache.APIDiff(ctx)
	if err != nil {
		return err
	}
	released, err := cache.ReleaseSource(ctx, tools.LastRelease)
	if err != nil {
		return err
	}
	exports, err := os.MkdirTemp("", "podmedic-api-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(exports)

	var incompatible []error
	for _, pkg := range publicPackages {
		export := filepath.Join(exports, pkg)
		write := exec.CommandContext(ctx, apidiff, "-w", export, module+pkg)
		write.Dir, write.Env, write.Stderr = released, append(os.Environ(), "GOWORK=off"), os.Stderr
		if err := write.Run(); err != nil {
			return fmt.Errorf("%s: %w", write, err)
		}
		compare := exec.CommandContext(ctx, apidiff, "-incompatible", export, module+pkg)
		compare.Stderr = os.Stderr
		// The tool exits with 0 whatever it finds.
		switch changes, err := compare.Output(); {
		case err != nil:
			return fmt.Errorf("%s: %w", compare, err)
		case len(changes) > 0:
			incompatible = append(incompatible, fmt.Errorf("%s is not compatible with %s:\n%s", pkg, tools.LastRelease.Version, changes))
		default:
			fmt.Printf("%s is compatible with %s\n", pkg, tools.LastRelease.Version)
		}
	}
	return errors.Join(incompatible...)
}
