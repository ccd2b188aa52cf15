# A condition that a readiness gate asked for ends True, also where podmedic never saw the end coming.
- at: 0s
  pod:
    metadata:
      annotations: {}
    spec:
      readinessGates: [{conditionType: podmedic.io/WorkCompleted}]
      containers: [{name: work}]
  containers: [{id: work-0, state: Running}]
  shown: true
- at: 1s
  pod: {status: {phase: Succeeded}}
  sandboxes: [{id: sandbox, containers: [{id: work-0, state: Exited}]}]
  shown: true

--- # decisions
|
  at 0s:
    write WorkCompleted=False (WorkNotFinished): A main container has not finished.
  at 1s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
