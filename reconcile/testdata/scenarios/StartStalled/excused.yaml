# A pull, a mount and a stated error are reasons.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
    status:
      phase: Pending
      containerStatuses:
      - {name: work, state: {waiting: {reason: ContainerCreating}}}
  lookups: {events: {items: [{reason: Pulling, container: work}]}}
- at: 10m
- at: 11m
  lookups: {events: {items: [{reason: FailedMount, warning: true, lastSeen: "2026-01-01T00:09:00Z"}]}}
- at: 12m
  pod:
    status:
      containerStatuses:
      - {name: work, state: {waiting: {reason: ImagePullBackOff}}}
  lookups: {events: {}}

--- # decisions
|
  at 0s:
    suspect StartStalled/ContainerNotStarted, due at 2m0s
    wake at 2m0s
  at 10m0s:
    read Events
    wake at 15m0s
  at 11m0s:
    read Events
    wake at 16m30s
  at 12m0s:
    nothing
