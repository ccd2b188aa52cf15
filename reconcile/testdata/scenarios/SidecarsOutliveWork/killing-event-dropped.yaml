# The pod has used up its Normal Events, so a kill shows only in the warnings, unless those are used up too.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work, livenessProbe: {failureThreshold: 3}}, {name: proxy}]
  containers: [{id: work-0, state: Exited, startedAt: "2025-12-31T23:59:00Z", finishedAt: "2025-12-31T23:59:59.500Z"}, {id: proxy-0, state: Running}]
  shown: true
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:59:00Z"}
      - {reason: Unhealthy, warning: true, container: work, message: Liveness probe failed, count: 2, lastSeen: "2025-12-31T23:59:58Z"}
- at: 2s
- at: 7s
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:59:00Z"}
      - {reason: Unhealthy, warning: true, container: work, message: Liveness probe failed, count: 3, lastSeen: "2025-12-31T23:59:58Z"}
- at: 8s
  pod: {status: {conditions: null}}
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:59:00Z"}
      - {reason: Unhealthy, warning: true, container: work, message: "", count: 25, lastSeen: "2025-12-31T23:59:58Z"}
- at: 9s # by the exit, the ration had grown again
  pod: {status: {conditions: null}}
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:50:00Z"}
      - {reason: Unhealthy, warning: true, container: work, message: Liveness probe failed, count: 3, lastSeen: "2025-12-31T23:59:58Z"}

--- # decisions
|
  at 0s:
    read Events
    read kubelet version
    wake at 2s
  at 2s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    read kubelet version
    wake at 32s
  at 7s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    read kubelet version
    wake at 37s
  at 8s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    read Events
    wake at 13s
  at 9s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    read kubelet version
    wake at 39s
