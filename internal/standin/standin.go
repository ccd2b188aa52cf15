// Package standin is the program that a stand-in runs: podmedic's own executable with one argument.
package standin

import (
	"bytes"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// Role is the argument that makes the executable a stand-in, or its helper.
type Role string

const (
	// Trial exits 0 at once.
	Trial Role = "stand-in-trial"
	// Success exits 0 when it is released.
	Success Role = "stand-in"
	// HandOver exits with HandOverCode when it is released.
	HandOver Role = "stand-in-hand-over"
	// Release is executed in the container of one of those two.
	Release Role = "stand-in-release"
)

const (
	// HandOverCode is not 0, so that a hand-over which is not removed in time cannot pass a failed sidecar off as a success.
	HandOverCode = 75
	// Patience is how long a stand-in waits for its release. It then exits all the same.
	Patience = 30 * time.Second

	// releaseSignal does no harm if it comes before its handler is in place. SIGTERM would end the process with code 2.
	releaseSignal = syscall.SIGALRM

	notice = "podmedic: another container exits 0 in this sidecar's place, so that the sidecar neither keeps the pod from ending nor decides its outcome.\n"
)

// Since this package imports only the standard library, it takes over before the Kubernetes libraries
// have built their tables.
func init() {
	if len(os.Args) != 2 {
		return
	}
	switch Role(os.Args[1]) {
	case Trial:
		os.Exit(0)
	case Success:
		_, _ = os.Stdout.WriteString(notice)
		awaitRelease()
		os.Exit(0)
	case HandOver:
		awaitRelease()
		os.Exit(HandOverCode)
	case Release:
		release()
		os.Exit(1)
	}
}

func awaitRelease() {
	released := make(chan os.Signal, 1)
	signal.Notify(released, releaseSignal, syscall.SIGTERM)
	select {
	case <-released:
	case <-time.After(Patience):
	}
}

// release signals the container's first process until that exits, which ends this one too.
func release() {
	command, _ := os.ReadFile("/proc/1/cmdline")
	first, err := os.FindProcess(1)
	if err != nil || !bytes.Contains(command, []byte("\x00"+Success)) {
		return
	}
	for first.Signal(releaseSignal) == nil {
		time.Sleep(5 * time.Millisecond)
	}
}
