package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// newTerminal returns the two ends of a pseudo-terminal.
func newTerminal(t *testing.T) (screen, program *os.File) {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals here:", err)
	}
	if err := unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	number, err := unix.IoctlGetUint32(int(screen.Fd()), unix.TIOCGPTN)
	if err == nil {
		program, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	return screen, program
}

func newPipe(t *testing.T) (reader, program *os.File) {
	t.Helper()
	reader, program, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	return reader, program
}

func TestColourOnlyOnATerminal(t *testing.T) {
	for _, test := range []struct {
		name, term, noColour string
		open                 func(*testing.T) (reader, program *os.File)
		want                 bool
	}{
		{"terminal", "xterm", "", newTerminal, true},
		{"NO_COLOR", "xterm", "1", newTerminal, false},
		{"dumb terminal", "dumb", "", newTerminal, false},
		{"pipe", "xterm", "", newPipe, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv("TERM", test.term)
			t.Setenv("NO_COLOR", test.noColour)
			reader, program := test.open(t)
			defer reader.Close()
			defer program.Close()
			var stderr strings.Builder
			if Main(t.Context(), []string{"podmedic", "explain", "web", "--from", exampleSnapshot}, nil, program, &stderr) != 0 {
				t.Fatal(stderr.String())
			}
			first := make([]byte, 1)
			if _, err := reader.Read(first); err != nil || (first[0] == '\x1b') != test.want {
				t.Errorf("the heading starts with %q, %v", first, err)
			}
		})
	}
}
