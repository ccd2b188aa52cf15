apiVersion: podmedic.io/v1alpha1
kind: AgentConfiguration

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
  # SidecarsOutliveWork: {mode: Act, after: 0s}
  # SidecarsNotSignalled: {mode: Act, after: 5s}
  # GraceExpired: {mode: Act, after: 10s}
  # DeletionBlocked: {mode: Report, after: 30s}
  # StatusStale: {mode: Report, after: 15s}  # cannot Act
  # StrayContainer: {mode: Report, after: 1m}
  # InitSkipped: {mode: Report, after: 15s}
  # StartStalled: {mode: Report, after: 2m}
  # RuntimeStalled: {mode: Report, after: 1m}  # cannot Act
  # RolloutBlocked: {mode: Report, after: 5m}
  # GroupBelowMinimum: {mode: Report, after: 5m}  # cannot Act

# true turns every Act into Report. Any file can switch it on.
# Keep it last, so that a half-written file cannot end a dry run.
dryRun: false
