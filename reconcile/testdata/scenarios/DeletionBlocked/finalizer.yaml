# A container that never started holds nothing up, and a finalizer is never removed.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:00:00Z"
      deletionGracePeriodSeconds: 0
      finalizers: [example.com/address-in-use]
    spec:
      containers: [{name: work}, {name: never}]
    status:
      phase: Failed
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: never, state: {waiting: {reason: ErrImageNeverPull}}}
  sandboxes:
  - {id: sandbox, containers: [{id: work-0, state: Exited}, {id: never-0, state: Created}]}
  policy: {rules: {DeletionBlocked: {mode: Act}}}
  lookups: {events: {}}
- at: 5s
- at: 30s

--- # decisions
|
  at 0s:
    suspect DeletionBlocked, due at 30s
    wake at 5s
  at 5s:
    suspect DeletionBlocked, due at 30s
    write ContainersStopped=True (NothingRuns): No container runs in any sandbox of the pod.
    wake at 30s
  at 30s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but it is held by finalizer example.com/address-in-use. podmedic never removes a finalizer. Find out why the controller that owns it has not removed it.
    event DeletionBlocked
    write Stuck=True (DeletionBlocked)
    read Events
    wake at 1m0s
