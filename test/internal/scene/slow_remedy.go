package scene

import (
	"os"
	"slices"
	"strings"

	"github.com/podmedic/podmedic/test/internal/node"
)

// tellsOfSlowRemedy recognises the mark of a remedy that takes long. On a busy stage any remedy can, so a test may not rule that out.
func tellsOfSlowRemedy(message string) bool {
	// Under emulation, CRI-O can take longer to create a container than podmedic waits. The next try gets that container.
	gaveUpCreate := node.InVM() && os.Getenv(node.CRIOEnv) != "" && strings.Contains(message, "create the replacement container: context deadline exceeded")
	return gaveUpCreate || strings.Contains(message, "is taking far longer than it should")
}

// StuckOtherThanBySlowness holds while the pod is marked as stuck, unless that is only because its remedy takes long.
var StuckOtherThanBySlowness = State{"stuck other than by a slow remedy", func(v Version) bool {
	return True(Stuck).Holds(v) && !tellsOfSlowRemedy(v.Condition(Stuck).Message)
}}

// RemedyWasSlow reports whether the pod has ever been marked for a remedy that took long.
func (p Pod) RemedyWasSlow() bool {
	return slices.ContainsFunc(p.History(), func(v Version) bool { return tellsOfSlowRemedy(v.Condition(Stuck).Message) })
}
