# That the work may have been killed stays on record when the Events that showed it expire.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work, livenessProbe: {failureThreshold: 3}}, {name: proxy}]
  containers: [{id: work-0, state: Exited, startedAt: "2025-12-31T23:56:00Z", finishedAt: "2025-12-31T23:59:59.500Z"}, {id: proxy-0, state: Running}]
  shown: true
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:56:00Z"}
      - {reason: Unhealthy, warning: true, container: work, message: Liveness probe failed, count: 3, lastSeen: "2025-12-31T23:59:58Z"}
- at: 10s
- at: 58m
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Unhealthy, warning: true, container: work, message: Liveness probe failed, count: 3, lastSeen: "2025-12-31T23:59:58Z"}
- at: 59m # the sidecar leaves, and the kubelet ends the pod by itself
  pod: {status: {phase: Succeeded}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited}]
  shown: true

--- # decisions
|
  at 0s:
    read Events
    read kubelet version
    wake at 2s
  at 10s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    read kubelet version
    wake at 40s
  at 58m0s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
  at 59m0s:
    write Stuck=False (NoRuleHolds)
    write Findings=False (NoRuleHolds)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
