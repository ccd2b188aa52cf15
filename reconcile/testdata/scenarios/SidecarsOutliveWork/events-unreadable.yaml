# Without the Events, a kill cannot be ruled out.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work, livenessProbe: {}}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {error: forbidden}
- at: 7s

--- # decisions
|
  at 0s:
    read Events
    wake at 2s
  at 7s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic is not acting, because it could not read the pod's Events: forbidden. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    read Events
    wake at 37s
