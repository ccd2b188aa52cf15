# A sidecar that outlasts its grace period behind its stand-in by 10 s is stopped, without a second hook.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-1", state: {terminated: {exitCode: 0}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}]
- at: 39s
- at: 40s

--- # decisions
|
  at 0s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 5s
  at 39s:
    read Lease
    wake at 40s
  at 40s:
    suspect SidecarsOutliveWork/SidecarNotStopped, due at 40s
    REMEDY SidecarsOutliveWork: stop [proxy proxy-0, grace 30s]
      Stopping container proxy with a grace period of 30 s. The work is finished (work exited with code 0), but the kubelet has not stopped sidecar proxy within the grace period of 30 s.
    read Lease
    wake at 47s
