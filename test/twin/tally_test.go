package twin

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A tally counts the pairs of one runtime.
type tally struct {
	mu      sync.Mutex
	passed  int
	failed  []uint64
	applied map[string]int
	// used has the seeds that needed each allowance.
	used map[string][]uint64
}

func newTally() *tally { return &tally{applied: map[string]int{}, used: map[string][]uint64{}} }

func (t *tally) addAllowances(seed uint64, p pair, used map[string]bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, a := range allowances {
		if a.applies(p) {
			t.applied[a.name]++
		}
		if used[a.name] {
			t.used[a.name] = append(t.used[a.name], seed)
		}
	}
}

func (t *tally) addVerdict(seed uint64, failed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if failed {
		t.failed = append(t.failed, seed)
	} else {
		t.passed++
	}
}

func (t *tally) String() string {
	const seedsShown = 8
	t.mu.Lock()
	defer t.mu.Unlock()
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d pairs ended alike, but for the allowed differences.\n", t.passed, t.passed+len(t.failed))
	if len(t.failed) > 0 {
		fmt.Fprintf(&text, "Failed seeds: %v\n", slices.Sorted(slices.Values(t.failed)))
	}
	fmt.Fprintf(&text, "%-22s %9s %11s  %s\n", "Allowed difference", "Needed by", "Applied to", "First seeds")
	for _, a := range allowances {
		seeds := slices.Sorted(slices.Values(t.used[a.name]))
		fmt.Fprintf(&text, "%-22s %9d %11d  %v\n", a.name, len(seeds), t.applied[a.name], seeds[:min(len(seeds), seedsShown)])
	}
	return text.String()
}
