# The holder of a sidecar that has left goes, while that of the remedy's target stays.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy,logger"}
    spec:
      containers: [{name: work}, {name: proxy}, {name: logger}]
  sandboxes: [{id: sandbox, ready: true, heldNames: [{id: of-proxy, sidecar: proxy}, {id: of-logger, sidecar: logger}]}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited}, {id: logger-0, state: Running}]
  node: {runtimeName: cri-o, runtimeMatches: true}
  shown: true
  lookups: {events: {}}
  never: [of-logger]
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [logger logger-0]
      Ending sidecar logger so that the pod can finish. The work is finished (work exited with code 0), but sidecar logger keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 5s
  at 5s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [logger logger-0]
      Ending sidecar logger so that the pod can finish. The work is finished (work exited with code 0), but sidecar logger keeps the pod from ending.
    RELEASE [of-proxy]
