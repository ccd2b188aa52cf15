# An agent was killed between creating and starting the stand-in. The next one does not linger again.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/linger: "1h"}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Created, standIn: true}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-1]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
