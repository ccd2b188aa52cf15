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
- at: 5s

--- # decisions
|
  at 0s:
    read Events
    wake at 2s
  at 2s:
    suspect SidecarsOutliveWork, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 32s
  at 3s:
    suspect SidecarsOutliveWork, due at 0s
    write WorkCompleted=False (WorkKilled): The kubelet killed a main container.
    read Events
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The kubelet killed the work (work exited with code 0) and will not restart it, and the pod is held up by sidecar proxy. podmedic will not finish the pod, which would then count as Succeeded. See the pod's Events for the probe or change behind that, and delete the pod.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
