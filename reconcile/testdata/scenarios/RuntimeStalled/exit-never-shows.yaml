# The event stream announced an exit, and CRI says that the container runs.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Running, exitAnnounced: true}]
- at: 1m

--- # decisions
|
  at 0s:
    suspect RuntimeStalled/ExitNotConfirmed, due at 1m0s
    wake at 1m0s
  at 1m0s:
    STUCK RuntimeStalled/ExitNotConfirmed [work]: The container runtime announced the exit of container work (work-0), but still reports it as running. On the node, read the runtime's log, and look for a hung shim or a process in state D. If a restart of the runtime does not help, drain and reboot the node.
    event RuntimeStalled
    write Stuck=True (RuntimeStalled)
    write Findings=True (ExitNotConfirmed)
