# An init container may take as long as it likes.
- at: 0s
  pod:
    spec:
      initContainers:
      - {name: setup}
      containers: [{name: work}]
    status:
      phase: Pending
      initContainerStatuses:
      - {name: setup, containerID: "c://setup-0", state: {running: {}}}
  containers: [{id: setup-0, state: Running}]
- at: 24h

--- # decisions
|
  at 0s:
    nothing
  at 24h0m0s:
    nothing
