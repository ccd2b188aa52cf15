# Without the runtime nothing is done. After a minute Stuck no longer vouches for its finding.
# When the runtime is back, the finding returns with no all-clear in between, and no second Event.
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
- at: 70s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic is not acting, because the pod has the annotation podmedic.io/ignore. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 6s:
    wake at 1m6s
  at 1m6s:
    write Stuck=Unknown (RuntimeUnreachable)
    write Findings=Unknown (RuntimeUnreachable)
  at 1m10s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic is not acting, because the pod has the annotation podmedic.io/ignore. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
