package status

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/yaml"

	"github.com/podmedic/podmedic/internal/text"
)

// Format is a way to print a Report. It is also a flag's value.
type Format string

// The formats.
const (
	FormatTable Format = ""
	FormatWide  Format = "wide"
	FormatJSON  Format = "json"
	FormatYAML  Format = "yaml"
)

// Set implements pflag.Value.
func (f *Format) Set(name string) error {
	switch format := Format(strings.ToLower(name)); format {
	case FormatTable, FormatWide, FormatJSON, FormatYAML:
		*f = format
		return nil
	}
	return fmt.Errorf("want %s, %s or %s", FormatJSON, FormatYAML, FormatWide)
}

// String implements pflag.Value.
func (f *Format) String() string { return string(*f) }

// Type implements pflag.Value.
func (*Format) Type() string { return "format" }

// Print writes the report that Find made for query. A table with no rows prints nothing.
func Print(w io.Writer, report Report, query Query, format Format) error {
	switch format {
	case FormatJSON:
		return text.WriteJSON(w, report)
	case FormatYAML:
		data, err := yaml.Marshal(report)
		if err != nil {
			return err
		}
		_, err = w.Write(data)
		return err
	}
	if len(report.Items) == 0 {
		return nil
	}
	return printTable(w, report.Items, columns(query, format == FormatWide))
}

type column struct {
	title string
	cell  func(Pod) string
}

func columns(query Query, wide bool) []column {
	var list []column
	if query.Namespace == "" {
		list = append(list, column{"NAMESPACE", func(p Pod) string { return p.Namespace }})
	}
	list = append(list,
		column{"NAME", func(p Pod) string { return p.Name }},
		column{"NODE", func(p Pod) string { return p.Node }},
		column{"RULE", func(p Pod) string { return string(p.Rule) }},
		column{"AGE", func(p Pod) string { return age(p.Since.Time, query.Now) }},
	)
	if !wide {
		return append(list, column{"MESSAGE", firstMessage})
	}
	return append(list,
		column{"PHASE", func(p Pod) string { return string(p.Phase) }},
		column{"OWNER", func(p Pod) string { return p.Owner }},
		column{"MESSAGE", func(p Pod) string { return strings.ReplaceAll(p.Message, "\n", " | ") }},
	)
}

func printTable(w io.Writer, pods []Pod, layout []column) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	row := func(cell func(column) string) {
		cells := make([]string, len(layout))
		for i, c := range layout {
			cells[i] = cmp.Or(cell(c), "<none>")
		}
		// Rows are buffered, so a failed write shows in Flush.
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row(func(c column) string { return c.title })
	for _, pod := range pods {
		row(func(c column) string { return c.cell(pod) })
	}
	return table.Flush()
}

func firstMessage(pod Pod) string {
	first := pod.Findings[0].Message
	if more := len(pod.Findings) - 1; more > 0 {
		return fmt.Sprintf("%s (+%d more)", first, more)
	}
	return first
}

func age(since, now time.Time) string {
	if since.IsZero() {
		return "<unknown>"
	}
	// The node's clock may be ahead of this one.
	return duration.HumanDuration(max(now.Sub(since), 0))
}
