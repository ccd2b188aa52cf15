# The kubelet has killed the container for a new image, and writes no status until it has pulled that.
- at: 0s
  pod:
    spec:
      restartPolicy: Always
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}]
  lookups: {events: {items: [{reason: Pulling, container: work, lastSeen: "2026-01-01T00:00:00Z"}]}}
- at: 10m

--- # decisions
|
  at 0s:
    wake at 45s
  at 10m0s:
    read Events
    wake at 14m45s
