package config

import (
	"fmt"
	"strings"
	"time"

	"github.com/podmedic/podmedic/reconcile"
)

const defaultsFormat = `apiVersion: %s
kind: %s

# A change in this section takes a restart.
runtime:
  # How the agent hears of changes between two listings: Auto, Containerd, CRI or Poll.
  stream: Auto
  # The runtime's socket. Empty means CONTAINER_RUNTIME_ENDPOINT, then the well-known sockets.
  endpoint: ""

sidecars:
  # Regular containers that are sidecars in every pod, such as [istio-proxy].
  names: []
  # Other tools whose sidecar markers are honoured: OpenKruise, ControllerSidecars.
  markers: []
  # The default for the podmedic.io/sidecar-exit annotation: Ignore or Count.
  exit: Ignore
  # The default for the podmedic.io/linger annotation: how long sidecars run on after the work.
  # linger: %s

# Where the agent may act. Elsewhere it reports.
scope:
  # Empty means every namespace.
  namespaces: []
  # A label selector for pods, such as team=data. Empty means every pod.
  selector: ""

# A rule's mode is Disabled, Report or Act; "after" is how long its evidence must hold.
# These are the defaults on containerd. On any other runtime every default is Report,
# but a mode that is written out holds on every runtime.
rules:
%s
# true turns every Act into Report. Any file can switch it on.
# Keep it last, so that a half-written file cannot end a dry run.
dryRun: false
`

// Defaults returns a commented file that means the same as no file at all.
func Defaults() string {
	var rules strings.Builder
	for _, info := range reconcile.Rules() {
		fmt.Fprintf(&rules, "  # %s: {mode: %s, after: %s}", info.Rule, info.Mode, shortDuration(info.After))
		if len(info.Actions) == 0 {
			rules.WriteString("  # cannot Act")
		}
		rules.WriteByte('\n')
	}
	return fmt.Sprintf(defaultsFormat, apiVersion, kind, reconcile.DefaultLinger, rules.String())
}

// shortDuration returns 5m where time.Duration would say 5m0s.
func shortDuration(d time.Duration) string {
	if d > 0 && d%time.Minute == 0 {
		return strings.TrimSuffix(d.String(), "0s")
	}
	return d.String()
}
