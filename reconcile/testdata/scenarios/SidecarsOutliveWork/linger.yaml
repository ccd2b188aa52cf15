# The sidecars run on for the linger time. Spaces, empty items and letter case do not matter.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: " ,PROXY, ", podmedic.io/linger: " 30S "}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 5s
- at: 30s

--- # decisions
|
  at 0s:
    wake at 5s
  at 5s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 30s
  at 30s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 30s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
