# The kubelet starts all preStop hooks at once, and this one may not be through.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:01:00Z"
      deletionGracePeriodSeconds: 60
    spec:
      initContainers:
      - {name: first, restartPolicy: Always, lifecycle: {preStop: {}}}
      - {name: second, restartPolicy: Always}
      containers: [{name: work}]
    status:
      phase: Pending
      initContainerStatuses:
      - {name: first, containerID: "c://first-0", state: {running: {}}}
      - {name: second, state: {waiting: {reason: PodInitializing}}}
  containers: [{id: first-0, state: Running}]
  lookups: {kubeletVersion: v1.30.3}
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsNotSignalled/LaterSidecarNotRunning, due at 5s
    read kubelet version
    wake at 5s
  at 5s:
    STUCK SidecarsNotSignalled/LaterSidecarNotRunning [first]: The pod is being deleted, but kubelet v1.30.3 does not signal sidecar first: it first waits for the exit of second, which is not running. podmedic sends no signal before the grace period ends, because the kubelet may still be running the sidecar's preStop hook. Kubelets 1.29.8, 1.30.4 and later do not have this fault. To stop the sidecar by hand, run this on the node: crictl stop --timeout 30 first-0
    event SidecarsNotSignalled
    write Stuck=True (SidecarsNotSignalled)
    write Findings=True (LaterSidecarNotRunning)
    read Lease
    read kubelet version
    wake at 12s
