# The kubelet is pulling another sidecar's image. The drain counts from when its status shows the end.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/main: "work"}
    spec:
      containers: [{name: work}, {name: proxy}, {name: late}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}, {id: late-0, state: Exited, standIn: true}]
  lookups: {events: {items: [{reason: Pulling, container: late}]}}
- at: 5m
- at: 6m
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-1", state: {terminated: {exitCode: 0}}}
      - {name: late, containerID: "c://late-0", state: {terminated: {exitCode: 0}}}
- at: 6m39s
- at: 6m40s

--- # decisions
|
  at 0s:
    wake at 5s
  at 5m0s:
    read Events
    wake at 7m10s
  at 6m0s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 6m5s
  at 6m39s:
    read Lease
    wake at 6m40s
  at 6m40s:
    suspect SidecarsOutliveWork/SidecarNotStopped, due at 6m40s
    REMEDY SidecarsOutliveWork: stop [proxy proxy-0, grace 30s]
      Stopping container proxy with a grace period of 30 s. The work is finished (work exited with code 0), but the kubelet has not stopped sidecar proxy within the grace period of 30 s.
    read Lease
    wake at 6m47s
