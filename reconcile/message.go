package reconcile

import (
	"slices"
	"strings"

	"github.com/podmedic/podmedic/internal/text"
)

const (
	// maxMessage is the API's limit for the note of an Event.
	maxMessage = 1024
	// maxQuote and maxNames keep foreign text from crowding out the advice.
	maxQuote = 300
	maxNames = 200
)

// compose joins sentences into a message. The first says what is seen.
func (p *podView) compose(facts string, more ...string) string {
	sentences := slices.Concat([]string{facts, p.disruption()}, more)
	return text.Clip(strings.Join(filter(sentences, func(s string) bool { return s != "" }), " "), maxMessage)
}

func quote(foreign string) string { return strings.TrimSuffix(text.Abridge(foreign, maxQuote), ".") }

func listNames(names []string) string { return text.Clip(strings.Join(names, ", "), maxNames) }

func memberNames(members []member) string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return listNames(names)
}

func instanceNames(instances []instance) string {
	names := make([]string, len(instances))
	for i, c := range instances {
		names[i] = c.Name
	}
	slices.Sort(names)
	return listNames(slices.Compact(names))
}

// instanceIDs lists IDs as arguments for crictl.
func instanceIDs(instances []instance) string {
	ids := make([]string, len(instances))
	for i, c := range instances {
		ids[i] = c.ID.Short()
	}
	return text.Clip(strings.Join(ids, " "), maxNames)
}

func stopByHand(instances []instance) string {
	return "By hand, on the node: crictl stop --timeout 30 " + instanceIDs(instances)
}
