# Work that exits by itself fails its postStart hook, and the kubelet then records a kill of what is gone.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: proxy}, {name: work, lifecycle: {postStart: {}}}]
  containers: [{id: proxy-0, state: Running}, {id: work-0, state: Exited, startedAt: "2025-12-31T23:59:00Z", finishedAt: "2025-12-31T23:59:59.500Z"}]
  shown: true
  lookups:
    events:
      items:
      - {reason: Started, container: work, lastSeen: "2025-12-31T23:59:00Z"}
      - {reason: Killing, container: work, message: FailedPostStartHook, firstSeen: "2025-12-31T23:59:59.510Z", lastSeen: "2025-12-31T23:59:59Z"}
- at: 2s
- at: 3s # the same second, but before the exit
  lookups:
    events:
      items:
      - {reason: Started, container: work, lastSeen: "2025-12-31T23:59:00Z"}
      - {reason: Killing, container: work, message: FailedPostStartHook, firstSeen: "2025-12-31T23:59:59.490Z", lastSeen: "2025-12-31T23:59:59Z"}
- at: 7s

--- # decisions
|
  at 0s:
    read Events
    wake at 2s
  at 2s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 32s
  at 3s:
    suspect SidecarsOutliveWork/WorkMayBeKilled, due at 2s
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    wake at 7s
  at 7s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
