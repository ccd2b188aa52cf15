# The policy replaces the default linger, and the annotation replaces both.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 10s
- at: 11s
  policy: {sidecars: {linger: 1m}}
- at: 12s
  pod: {metadata: {annotations: {podmedic.io/linger: 0s}}}

--- # decisions
|
  at 0s:
    wake at 10s
  at 10s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 10s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 11s:
    wake at 1m0s
  at 12s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
