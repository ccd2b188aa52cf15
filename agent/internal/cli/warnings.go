package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/podmedic/podmedic/agent/internal/version"
	"github.com/podmedic/podmedic/internal/snapshot"
	"github.com/podmedic/podmedic/internal/text"
)

func warn(stderr io.Writer, warning string) {
	fmt.Fprintln(stderr, "Warning:", text.Printable(warning))
}

// warnOfVersion warns if another podmedic differs from this one, whose rules explain applies.
func warnOfVersion(stderr io.Writer, who, other string) {
	if other = strings.TrimPrefix(other, "podmedic "); version.Differs(other) {
		warn(stderr, fmt.Sprintf("%s is podmedic %s, but this is %s. The two may judge a pod differently. To see what the agent sees, use %[2]s.",
			who, text.Clip(other, 80), version.String()))
	}
}

// configNotes says where the snapshot's configuration may not be the one that its reader expects.
func configNotes(s *snapshot.Snapshot) []string {
	var notes []string
	if s.ConfigRefusal != "" {
		notes = append(notes, "The agent has refused a configuration file and still uses that file's last good content, and so does this output. "+
			"Correct the file, and the agent will reload it: "+s.ConfigRefusal)
	}
	if s.AgentError != "" {
		notes = append(notes, "The agent could not be asked for its configuration, because "+s.AgentError+". "+
			"This output uses the configuration files, and the agent may be using an earlier version of them.")
	}
	return notes
}
