# A sidecar that failed for good gets its stand-in first. One that exited 0 needs none.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/main: "work"}
    spec:
      containers: [{name: work}, {name: running}, {name: waiting}, {name: failed}, {name: done}]
  containers: [{id: work-0, state: Exited, exitCode: 3}, {id: running-0, state: Running}, {id: failed-0, state: Exited, exitCode: 1}, {id: done-0, state: Exited}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [failed failed-0] [running running-0] [waiting]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 3.
