// Package standin is the program that a stand-in runs: podmedic's own executable with one argument.
package standin

import "os"

const (
	// Argument makes the executable a stand-in that exits 0.
	Argument = "stand-in"
	// HandOverArgument makes it one that exits with HandOverCode. That is not 0, so that a hand-over
	// which is not removed in time cannot pass a failed sidecar off as a success.
	HandOverArgument = "hand-over"
	HandOverCode     = 75
)

const notice = "podmedic: a stand-in exits 0 in this sidecar's place, so that the sidecar neither holds the pod up nor decides its outcome.\n"

// A stand-in's exit code is the outcome of somebody else's pod. Since this package imports only os,
// it exits before the Kubernetes libraries have built their tables.
func init() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[1] {
	case Argument:
		_, _ = os.Stdout.WriteString(notice)
		os.Exit(0)
	case HandOverArgument:
		os.Exit(HandOverCode)
	}
}
