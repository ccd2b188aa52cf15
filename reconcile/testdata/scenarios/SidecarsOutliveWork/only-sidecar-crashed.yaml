# A sidecar that has failed for good gets its stand-in while the work runs, once the API shows its exit.
# Under OnFailure it is the kubelet's to restart, until the work is finished.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 1s
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Exited, exitCode: 1}]
- at: 2s
  shown: true
- at: 3s
  pod: {spec: {restartPolicy: OnFailure}}
- at: 4s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 1}]
  shown: true

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    wake at 46s
  at 2s:
    suspect SidecarsOutliveWork, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
  at 3s:
    wake at 2m43s
  at 4s:
    suspect SidecarsOutliveWork, due at 4s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 14s
