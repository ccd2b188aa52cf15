# The default linger does not run into the pod's deadline.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      activeDeadlineSeconds: 60
      containers: [{name: work}, {name: proxy}]
    status: {startTime: "2025-12-31T23:59:08Z"}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 7s
- at: 10s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 7s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
  at 10s:
    nothing
