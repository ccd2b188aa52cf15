// Package text makes text from pods and runtimes safe to print and to store.
package text

import (
	"strings"
	"unicode"
)

// Printable returns s on one line, without anything that could move a terminal's cursor or
// reorder what it shows.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case steersTerminal(r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func steersTerminal(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

const ellipsis = "..."

// Clip returns Printable(s), cut to at most limit bytes. The limit must leave room for an ellipsis.
func Clip(s string, limit int) string {
	s = Printable(s)
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len(ellipsis)], "") + ellipsis
}

// Abridge is Clip for an error message. It cuts out the middle, since the cause comes last.
func Abridge(s string, limit int) string {
	s = Printable(s)
	if len(s) <= limit {
		return s
	}
	head := Clip(s, limit/3)
	return head + strings.ToValidUTF8(s[len(s)-(limit-len(head)):], "")
}
