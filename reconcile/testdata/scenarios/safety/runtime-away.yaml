# Without the runtime nothing is done. After a minute Stuck no longer vouches for its finding.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/ignore: "true"}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 5s
- at: 6s
  unreadable: Runtime
- at: 66s
  unreadable: Runtime

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because the pod has podmedic.io/ignore. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 6s:
    wake at 1m6s
  at 1m6s:
    write Stuck=Unknown (RuntimeUnreachable)
