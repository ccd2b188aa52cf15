# An old kubelet waits for a sidecar that never started. The others are stopped in reverse order.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:01:00Z"
      deletionGracePeriodSeconds: 60
    spec:
      initContainers:
      - {name: first, restartPolicy: Always}
      - {name: second, restartPolicy: Always}
      - {name: third, restartPolicy: Always}
      containers: [{name: work}]
    status:
      phase: Pending
      initContainerStatuses:
      - {name: first, containerID: "c://first-0", state: {running: {}}}
      - {name: second, containerID: "c://second-0", state: {running: {}}}
      - {name: third, state: {waiting: {reason: PodInitializing}}}
  containers: [{id: first-0, state: Running}, {id: second-0, state: Running}]
  lookups: {kubeletVersion: v1.30.3-eks-a737599}
- at: 5s
- at: 6s
  containers: [{id: first-0, state: Running}, {id: second-0, state: Exited}]

--- # decisions
|
  at 0s:
    suspect SidecarsNotSignalled/LaterSidecarNotRunning, due at 5s
    read kubelet version
    wake at 5s
  at 5s:
    suspect SidecarsNotSignalled/LaterSidecarNotRunning, due at 5s
    REMEDY SidecarsNotSignalled: stop [second second-0, grace 1m0s]
      Stopping container second with a grace period of 60 s. The pod is being deleted, but kubelet v1.30.3-eks-a737599 does not signal sidecar second: it first waits for the exit of third, which is not running.
    read Lease
    read kubelet version
    wake at 12s
  at 6s:
    suspect SidecarsNotSignalled/LaterSidecarNotRunning, due at 5s
    REMEDY SidecarsNotSignalled: stop [first first-0, grace 1m0s]
      Stopping container first with a grace period of 60 s. The pod is being deleted, but kubelet v1.30.3-eks-a737599 does not signal sidecar first: it first waits for the exit of third, which is not running.
    read Lease
    read kubelet version
    wake at 13s
