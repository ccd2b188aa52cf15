# Native sidecars are the kubelet's for the grace period and 10 s. Then they go in reverse order.
- at: 0s
  pod:
    spec:
      initContainers:
      - {name: first, restartPolicy: Always}
      - {name: second, restartPolicy: Always}
      containers: [{name: work}]
    status:
      initContainerStatuses:
      - {name: first, containerID: "c://first-0", state: {running: {}}}
      - {name: second, containerID: "c://second-0", state: {running: {}}}
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
  containers: [{id: first-0, state: Running}, {id: second-0, state: Running}, {id: work-0, state: Exited}]
- at: 39s
- at: 40s
- at: 41s
  containers: [{id: first-0, state: Running}, {id: second-0, state: Exited}, {id: work-0, state: Exited}]

--- # decisions
|
  at 0s:
    wake at 5s
  at 39s:
    read Lease
    wake at 40s
  at 40s:
    suspect SidecarsOutliveWork/SidecarNotStopped, due at 40s
    REMEDY SidecarsOutliveWork: stop [second second-0, grace 30s]
      Stopping container second with a grace period of 30 s. The work is finished (work exited with code 0), but the kubelet has not stopped sidecars first, second within the grace period of 30 s.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Lease
    wake at 47s
  at 41s:
    suspect SidecarsOutliveWork/SidecarNotStopped, due at 40s
    REMEDY SidecarsOutliveWork: stop [first first-0, grace 30s]
      Stopping container first with a grace period of 30 s. The work is finished (work exited with code 0), but the kubelet has not stopped sidecar first within the grace period of 30 s.
    read Lease
    wake at 48s
