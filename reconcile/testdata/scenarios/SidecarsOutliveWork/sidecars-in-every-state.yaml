# A sidecar that exited 0 needs no stand-in.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/main: work}
    spec:
      containers: [{name: work}, {name: running}, {name: waiting}, {name: failed}, {name: done}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 3}}}
      - {name: running, containerID: "c://running-0", state: {running: {}}}
      - {name: waiting, state: {waiting: {reason: ImagePullBackOff}}}
  containers: [{id: work-0, state: Exited, exitCode: 3}, {id: running-0, state: Running}, {id: failed-0, state: Exited, exitCode: 1}, {id: done-0, state: Exited}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [running running-0] [waiting] [failed failed-0]
      Ending sidecars failed, running, waiting so that the pod can finish. The work is finished (work exited with code 3), but sidecars running, waiting, failed keep the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 3.
