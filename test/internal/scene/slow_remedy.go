package scene

import (
	"slices"
	"strings"
)

// tellsOfSlowRemedy recognises the mark of a remedy that takes long. On a busy stage any remedy can, so a test may not rule that out.
func tellsOfSlowRemedy(message string) bool {
	return strings.Contains(message, "is taking far longer than it should")
}

// StuckOtherThanBySlowness holds while the pod is marked as stuck, unless that is only because its remedy takes long.
var StuckOtherThanBySlowness = State{"stuck other than by a slow remedy", func(v Version) bool {
	return True(Stuck).Holds(v) && !tellsOfSlowRemedy(v.Condition(Stuck).Message)
}}

// RemedyWasSlow reports whether the pod has ever been marked for a remedy that took long.
func (p Pod) RemedyWasSlow() bool {
	return slices.ContainsFunc(p.History(), func(v Version) bool { return tellsOfSlowRemedy(v.Condition(Stuck).Message) })
}
