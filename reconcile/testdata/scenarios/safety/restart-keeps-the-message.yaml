# A restarted agent does not rewrite a message whose facts have not changed.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:00:05Z"
      deletionGracePeriodSeconds: 5
    spec:
      containers: [{name: work, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Running}]
  policy: {dryRun: true}
- at: 15s
- at: 16s
  restart: true
- at: 31s

--- # decisions
|
  at 0s:
    wake at 5s
  at 15s:
    STUCK GraceExpired: The pod's grace period of 5 s is over, and work still runs. Without dryRun, podmedic would stop work with a grace period of 5 s. By hand, on the node: crictl stop --timeout 30 work-0
    dry run GraceExpired: stop [work work-0, grace 5s]
    event GraceExpired
    write Stuck=True (GraceExpired)
    read Lease
    wake at 22s
  at 16s:
    STUCK GraceExpired: The pod's grace period of 5 s is over, and work still runs. Without dryRun, podmedic would stop work with a grace period of 5 s. By hand, on the node: crictl stop --timeout 30 work-0
    wake at 21s
  at 31s:
    STUCK GraceExpired: The pod's grace period of 5 s is over, and work still runs. Without dryRun, podmedic would stop work with a grace period of 5 s. By hand, on the node: crictl stop --timeout 30 work-0
    dry run GraceExpired: stop [work work-0, grace 5s]
    read Lease
    wake at 38s
