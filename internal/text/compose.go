package text

import (
	"regexp"
	"slices"
	"strings"
)

// Sentences joins the parts that are not empty.
func Sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " ")
}

var plainWord = regexp.MustCompile(`^[\w./:=,-]+$`)

// CommandLine quotes each word that a shell would otherwise read into.
func CommandLine(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
