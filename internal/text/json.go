package text

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// WriteJSON writes indented JSON that is safe on a terminal. encoding/json escapes only the controls
// of ASCII, and terminals obey others too.
func WriteJSON(w io.Writer, value any) error {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	for _, r := range data.String() {
		if r != '\n' && steersTerminal(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush reports the error.
		}
	}
	return out.Flush()
}
