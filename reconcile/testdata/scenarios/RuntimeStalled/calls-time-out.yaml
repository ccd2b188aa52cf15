# Calls about this pod time out while the runtime answers others.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
  unreadable: Timeout
- at: 1m
  unreadable: Timeout
- at: 2m
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Running}]

--- # decisions
|
  at 0s:
    suspect RuntimeStalled, due at 1m0s
    wake at 1m0s
  at 1m0s:
    STUCK RuntimeStalled: The runtime's calls about this pod time out, although it answers others. On the node, see the runtime's log, and look for a hung shim or a process in state D. If the runtime's restart does not help, drain and reboot the node.
    event RuntimeStalled
    write Stuck=True (RuntimeStalled)
  at 2m0s:
    write Stuck=False (NoRuleHolds)
