package text

import "testing"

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
