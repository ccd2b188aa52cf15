# With its Events used up, the kubelet may be running the hook unseen. So the pod is handed over.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy, podmedic.io/sidecar-exit: Count}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
  lookups:
    kubeletVersion: v1.37.2
    events:
      items:
      - {reason: Created, count: 25, lastSeen: "2025-12-31T23:59:00Z"}
- at: 10s

--- # decisions
|
  at 0s:
    read Events
    wake at 10s
  at 10s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 10s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0, hand-over]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 40s
