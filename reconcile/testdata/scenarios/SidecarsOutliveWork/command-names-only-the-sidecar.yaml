# The command for the operator leaves a native sidecar and a debug container alone.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/ignore: "true"}
    spec:
      initContainers: [{name: native, restartPolicy: Always}]
      containers: [{name: work}, {name: proxy}]
      ephemeralContainers: [{name: debug}]
    status:
      initContainerStatuses:
      - {name: native, containerID: "c://native-0", started: true, state: {running: {}}}
      ephemeralContainerStatuses:
      - {name: debug, containerID: "c://debug-0", state: {running: {}}}
  containers: [{id: native-0, state: Running}, {id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: debug-0, state: Running}]
  shown: true
- at: 5s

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
