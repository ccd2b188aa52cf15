# A stand-in that cannot be placed is reported after 5 s, with the way out, and tried again.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 1s
  history: {failures: {SidecarsOutliveWork: {cause: no such image, retryAt: "2026-01-01T00:00:08Z"}}}
- at: 6s
- at: 8s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 1s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 6s
  at 6s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic could not end sidecar proxy so that the pod can finish, and will try again: no such image. If podmedic keeps failing to place the replacement container, annotate the pod with podmedic.io/sidecar-exit: Count, which needs restartPolicy: Never. podmedic then stops the sidecar itself, and its exit code counts.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    wake at 8s
  at 8s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic could not end sidecar proxy so that the pod can finish, and will try again: no such image. If podmedic keeps failing to place the replacement container, annotate the pod with podmedic.io/sidecar-exit: Count, which needs restartPolicy: Never. podmedic then stops the sidecar itself, and its exit code counts.
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
