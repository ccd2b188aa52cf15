# Nothing holds the pod up under Never, so it is the kubelet's. Under OnFailure the sidecar would be restarted.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 1}]
- at: 1s
  pod:
    spec:
      restartPolicy: OnFailure

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    suspect SidecarsOutliveWork, due at 1s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
