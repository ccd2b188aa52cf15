// Package words builds the messages of the findings that the commands make themselves.
package words

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podmedic/podmedic/internal/text"
	"github.com/podmedic/podmedic/reconcile"
)

// maxQuote bounds a text or a list of names that comes from the cluster.
const maxQuote = 600

// Say completes the report with a message that ends in its next step, which ends in the command.
func Say(report reconcile.Report, facts, step, command string) reconcile.Report {
	report.Command = text.Printable(command)
	report.NextStep = text.Printable(text.Sentences(step, command))
	report.Message = text.Printable(text.Sentences(facts, report.NextStep))
	return report
}

// Quote makes a text from the cluster fit into a sentence.
func Quote(foreign string) string { return strings.TrimRight(text.Abridge(foreign, maxQuote), ". ") }

// List is "a, b and c".
func List(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Named is "gate a", or "gates a and b".
func Named(noun string, names []string) string {
	if len(names) > 1 {
		noun += "s"
	}
	return noun + " " + text.Clip(List(names), maxQuote)
}

// Objects gives the names as Concerns has them.
func Objects(kind string, names ...string) []string {
	var all []string
	for _, name := range names {
		all = append(all, kind+"/"+name)
	}
	return all
}

// Kubectl returns a command about one object, such as "kubectl delete job -n batch report".
func Kubectl(verb, kind, namespace, name string, arguments ...string) string {
	words := []string{"kubectl", verb, kind, "-n", namespace, name}
	// The name of a budget or a claim can be almost anything, and must not pass for a flag.
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		words = []string{"kubectl", verb, "-n", namespace, kind + "/" + name}
	}
	return text.CommandLine(append(words, arguments...)...)
}
