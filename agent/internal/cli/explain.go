package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/podmedic/podmedic/agent/internal/client/explain"
	"github.com/podmedic/podmedic/internal/snapshot"
	"github.com/podmedic/podmedic/internal/text"
)

type explainOptions struct {
	source source
	file   string
	output string
}

func newExplainCommand(plugin bool) *cobra.Command {
	options := explainOptions{source: source{plugin: plugin}}
	cmd := &cobra.Command{
		Use:   "explain [NAMESPACE/POD]",
		Short: "Show a pod as the runtime and the API have it, and what is wrong",
		Long: `Show a pod's sandboxes, each container's state in the runtime beside its state in the
API, the findings, and what the agent would do. Without a pod, list the node. It changes nothing.

On a node (where --node-name or NODE_NAME is set) it reads the runtime itself. Elsewhere, and as a
kubectl plugin, it asks the node's agent, which takes the right to exec into the agent's pod.`,
		Example: `  # One pod
  podmedic explain batch/report-x7k2p

  # Every pod of a node, for a script
  podmedic explain --node-name worker-1 -o json

  # From a snapshot, on any machine
  podmedic explain --from worker-1.json`,
		RunE: options.run,
	}
	options.source.bind(cmd)
	cmd.Flags().StringVar(&options.file, "from", "", "Read this snapshot file instead of a node; - is standard input")
	cmd.Flags().StringVarP(&options.output, "output", "o", "", "Output format: json")
	cmd.MarkFlagsMutuallyExclusive("from", "config")
	cobra.CheckErr(cmd.MarkFlagFilename("from", "json"))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]cobra.Completion{"json"}, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (o *explainOptions) run(cmd *cobra.Command, args []string) error {
	if o.output != "" && o.output != "json" {
		return fmt.Errorf("unknown output format %q: there is only json", o.output)
	}
	ref, err := o.source.podRef(args)
	if err != nil {
		return err
	}
	taken, err := o.snapshot(cmd, ref)
	if err != nil {
		return err
	}
	report, notes, out := explain.New(taken), configNotes(taken), cmd.OutOrStdout()
	switch {
	case o.output == "json":
		return text.WriteJSON(out, struct {
			explain.Report
			Notes []string `json:"notes,omitempty"`
		}{report, notes})
	case ref.Name == "":
		err = report.PrintNode(out, wantsColour(out))
	default:
		err = report.PrintPods(out, wantsColour(out))
	}
	return cmp.Or(err, printNotes(out, notes))
}

func printNotes(out io.Writer, notes []string) error {
	for _, note := range notes {
		paragraph := strings.ReplaceAll(wordwrap.WrapString(text.Printable(note), 96), "\n", "\n  ")
		if _, err := fmt.Fprintf(out, "\nNote\n  %s\n", paragraph); err != nil {
			return err
		}
	}
	return nil
}

func (o *explainOptions) snapshot(cmd *cobra.Command, ref snapshot.PodRef) (*snapshot.Snapshot, error) {
	if o.file == "" {
		return o.source.take(cmd, ref)
	}
	read, err := readSnapshot(cmd, o.file)
	if err != nil {
		return nil, err
	}
	return read, narrow(read, ref)
}

func wantsColour(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
