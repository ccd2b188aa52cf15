# Work with a liveness probe is finished only once the API agrees, and no Event tells of a kill.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      restartPolicy: OnFailure
      containers: [{name: work, livenessProbe: {}}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {events: {items: [{reason: Started, container: work}]}}
- at: 1s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
- at: 3s

--- # decisions
|
  at 0s:
    wake at 45s
  at 1s:
    read Events
    wake at 3s
  at 3s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 3s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 33s
