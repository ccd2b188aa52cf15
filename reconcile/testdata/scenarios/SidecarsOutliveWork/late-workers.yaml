# The main annotation never makes a sidecar of Argo's and Katib's collectors.
- at: 0s
  shown: true
  pod:
    metadata:
      annotations: {podmedic.io/main: "work"}
    spec:
      containers: [{name: work}, {name: wait}, {name: supervisor}, {name: metrics-collector}, {name: metrics-logger-and-collector}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: wait-0, state: Running}, {id: supervisor-0, state: Running}, {id: metrics-collector-0, state: Running}, {id: metrics-logger-and-collector-0, state: Running}, {id: proxy-0, state: Running}]
- at: 1s
  shown: true
  containers: [{id: work-0, state: Exited}, {id: wait-0, state: Exited}, {id: supervisor-0, state: Exited}, {id: metrics-collector-0, state: Exited}, {id: metrics-logger-and-collector-0, state: Exited}, {id: proxy-0, state: Running}]

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 1s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0, wait exited with code 0, supervisor exited with code 0, metrics-collector exited with code 0, metrics-logger-and-collector exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0, wait exited with code 0, supervisor exited with code 0, metrics-collector exited with code 0, metrics-logger-and-collector exited with code 0.
