# With no Event left, a kill is ruled out only for long work that has just ended.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work, livenessProbe: {failureThreshold: 3}}, {name: proxy}]
  containers: [{id: work-0, state: Exited, startedAt: "2025-12-31T23:59:00Z", finishedAt: "2025-12-31T23:59:59.500Z"}, {id: proxy-0, state: Running}]
  shown: true
  lookups: {events: {}}
- at: 7s
- at: 6m
- at: 7m
  pod: {status: {conditions: null}}
  containers: [{id: work-0, state: Exited, startedAt: "2025-12-31T22:00:00Z", finishedAt: "2026-01-01T00:00:00Z"}, {id: proxy-0, state: Running}]
- at: 16m

--- # decisions
|
  at 0s:
    read Events
    wake at 2s
  at 7s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    wake at 37s
  at 6m0s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
  at 7m0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 10m30s
  at 16m0s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    wake at 24m0s
