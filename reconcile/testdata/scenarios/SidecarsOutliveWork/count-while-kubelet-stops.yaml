# The kubelet has begun to stop the sidecar, as for an eviction during the linger. Its hook is not repeated.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy, podmedic.io/sidecar-exit: Count}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  lookups:
    events:
      items:
      - {reason: Killing, container: proxy, message: Stopping container proxy}
- at: 39s
- at: 45s

--- # decisions
|
  at 0s:
    read Events
    wake at 30s
  at 39s:
    read Events
    wake at 40s
  at 45s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic is not acting, because the kubelet has begun to stop the pod's containers. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    read Events
    wake at 1m15s
