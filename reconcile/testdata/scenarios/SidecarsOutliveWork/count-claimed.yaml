# Another agent claimed the hook and may be running it. This one waits the grace period, and runs none.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/sidecar-exit: "Count", podmedic.io/prestop-claimed: "proxy-0"}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {events: {}}
- at: 30s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    read Events
    wake at 5s
  at 30s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stop [proxy proxy-0, grace 30s]
      Stopping container proxy with a grace period of 30 s. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 1m0s
