package main

import (
	"fmt"
	"slices"
	"strings"
)

// region replaces what stands between two comments of any syntax, with the first one's indentation.
func region(name string, generated []string) edit {
	return func(content []byte) ([]byte, error) {
		lines := strings.Split(string(content), "\n")
		find := func(from int, marker string) int {
			return from + slices.IndexFunc(lines[from:], func(line string) bool { return strings.Contains(line, marker) })
		}
		begin := find(0, "BEGIN GENERATED "+name+":")
		if begin < 0 {
			return nil, fmt.Errorf("the comment %q is missing", "BEGIN GENERATED "+name+":")
		}
		// The next marker of either kind, so that a lost end cannot swallow the text up to another region's.
		end := find(begin+1, " GENERATED")
		if !strings.Contains(lines[end], "END GENERATED") {
			return nil, fmt.Errorf(`the region %s has no comment "END GENERATED"`, name)
		}
		indent := strings.TrimSuffix(lines[begin], strings.TrimLeft(lines[begin], " "))
		var indented []string
		for _, line := range generated {
			indented = append(indented, indent+line)
		}
		return []byte(strings.Join(slices.Replace(lines, begin+1, end, indented...), "\n")), nil
	}
}
