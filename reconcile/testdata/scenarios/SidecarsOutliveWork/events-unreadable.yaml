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
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because it has not read the pod's Events: forbidden. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    read Events
    wake at 37s
