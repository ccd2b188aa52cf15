// Package standin is the program that a stand-in runs: podmedic's own executable with one argument.
package standin

import "os"

// Argument makes the executable a stand-in.
const Argument = "stand-in"

const notice = "podmedic: the pod's work is finished. This stand-in exits 0 in the sidecar's place, and the kubelet now stops the sidecar.\n"

// A stand-in shares the memory limit of somebody else's pod, and its exit code is that pod's outcome.
// Since this package imports only os, it exits before the Kubernetes libraries have built their tables.
func init() {
	if len(os.Args) == 2 && os.Args[1] == Argument {
		_, _ = os.Stdout.WriteString(notice)
		os.Exit(0)
	}
}
