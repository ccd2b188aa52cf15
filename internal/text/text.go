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
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

const ellipsis = "..."

// Clip returns Printable(s), cut to at most limit bytes. The limit must leave room for an ellipsis.
func Clip(s string, limit int) string {
	s = Printable(s)
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len(ellipsis)], "") + ellipsis
}
