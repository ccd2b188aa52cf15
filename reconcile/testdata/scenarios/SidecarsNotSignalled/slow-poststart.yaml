# The hook returns after the deletion, and the kubelet carries on by itself.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:01:00Z"
      deletionGracePeriodSeconds: 60
    spec:
      initContainers:
      - {name: proxy, restartPolicy: Always, lifecycle: {postStart: {}, preStop: {}}}
      containers: [{name: work}]
    status:
      phase: Pending
      initContainerStatuses:
      - {name: proxy, state: {waiting: {reason: PodInitializing}}}
  containers: [{id: proxy-0, state: Running}]
- at: 20s
  pod:
    status:
      initContainerStatuses:
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
- at: 50s

--- # decisions
|
  at 0s:
    read Events
    wake at 5s
  at 20s:
    wake at 25s
  at 50s:
    read Lease
    wake at 57s
