package text

import (
	"strings"
	"testing"
)

func TestClip(t *testing.T) {
	for _, test := range []struct{ name, in, want string }{
		{"plain text stays", "naïve 日本語", "naïve 日本語"},
		{"line breaks", "a\r\nb\tc", "a  b c"},
		{"escape sequence", "\x1b[2J\u009b", "\ufffd[2J\ufffd"},
		{"direction override", "a\u202eb", "a\ufffdb"},
		{"invalid UTF-8", "a\xffb", "a\ufffdb"},
		{"cut between runes", "日本語日本語日本語", "日本語日..."},
	} {
		if got := Clip(test.in, 16); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAbridge(t *testing.T) {
	for in, want := range map[string]string{
		"short\n": "short ",
		"kill pod: stop sandbox: plugin: no route": "kill ...plugin: no route",
		strings.Repeat("語", 20):                    "語...語語語語語語",
	} {
		if got := Abridge(in, 24); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
