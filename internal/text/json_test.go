package text

import (
	"strings"
	"testing"
)

func TestWriteJSONEscapesWhatATerminalObeys(t *testing.T) {
	var out strings.Builder
	const want = "[\n  " + `"\u001b\u009b\u007f\u202e\n<é>"` + "\n]\n"
	if err := WriteJSON(&out, []string{"\x1b\u009b\x7f\u202e\n<é>"}); err != nil || out.String() != want {
		t.Errorf("got %q, %v; want %q", out.String(), err, want)
	}
}
