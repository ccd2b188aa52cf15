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
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic leaves it to the kubelet, which has begun to stop it. By hand, on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    read Events
    wake at 1m15s
