# A container in state unknown may be running, so the pod is not stopped.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:59:59Z"
      deletionGracePeriodSeconds: 3600
    spec:
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Unknown}]
  policy: {rules: {DeletionBlocked: {mode: Act}}}
- at: 10m

--- # decisions
|
  at 0s:
    wake at 5s
  at 10m0s:
    read Lease
    wake at 10m7s
