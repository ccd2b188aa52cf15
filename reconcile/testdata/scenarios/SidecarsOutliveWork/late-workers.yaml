# The main annotation never makes a sidecar of Argo's wait container.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/main: "work"}
    spec:
      containers: [{name: work}, {name: wait}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: wait-0, state: Running}, {id: proxy-0, state: Running}]
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: wait-0, state: Exited}, {id: proxy-0, state: Running}]

--- # decisions
|
  at 0s:
    suspect StatusStale, due at 15s
    wake at 15s
  at 1s:
    suspect SidecarsOutliveWork, due at 1s
    suspect StatusStale, due at 15s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0, wait exited with code 0.
    wake at 15s
