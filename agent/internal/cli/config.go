package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/podmedic/podmedic/agent/internal/node/config"
)

func newConfigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Check configuration files, or print the defaults",
		Example: `  podmedic config defaults > config.yaml
  podmedic config check config.yaml`,
		// Without these two, cobra answers a misspelt subcommand with the help and exit code 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newConfigCheckCommand(), newConfigDefaultsCommand())
	return cmd
}

func newConfigCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check FILE...",
		Short: "Check configuration files as the agent does at its start",
		Long: `Check configuration files as the agent does at its start. Every file must exist.
An error names the file, the line, the key and the cause, and the exit code is 1.`,
		Example: `  # The fleet's file and a node's
  podmedic config check fleet.yaml /etc/podmedic/config.yaml`,
		Args: func(_ *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name at least one file to check")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions([]cobra.Completion{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, paths []string) error {
			var errs []error
			// One at a time, because a later layer may be absent and a misspelt name would pass.
			for _, path := range paths {
				_, err := config.Load([]string{path})
				if err == nil {
					_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: ok\n", path)
				}
				errs = append(errs, err)
			}
			return errors.Join(errs...)
		},
	}
}

func newConfigDefaultsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "defaults",
		Short:             "Print a commented configuration file with every default",
		Example:           `  podmedic config defaults > config.yaml`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), config.Defaults())
			return err
		},
	}
}
