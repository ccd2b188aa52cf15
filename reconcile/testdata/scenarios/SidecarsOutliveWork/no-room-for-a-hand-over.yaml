# Counting its exit code would not help this sidecar, which would be handed over with a stand-in.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      resources: {limits: {memory: 64Mi}}
      containers:
      - {name: work}
      - {name: proxy, lifecycle: {preStop: {exec: {command: [drain]}}}, livenessProbe: {tcpSocket: {port: 80}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  node: {runtimeName: cri-o, runtimeMatches: true}
  shown: true
  lookups: {events: {}}
  never: [sidecar-exit]
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end sidecar proxy, because on this runtime that takes 24 MiB of the pod's memory limit, which proxy could fill. In the pod's template, give that container a limit of its own. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
