# The next agent goes on with a stand-in that is covered, also after a failed start. If the pod is deleted
# meanwhile, one that has exited 0 is uncovered, and any other is taken away.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, exitCode: 128, standIn: true}, {id: proxy-2, state: Created, standIn: true}, {id: proxy-3, state: Created, standIn: true}]
  shown: true
- at: 2s
  pod: {metadata: {deletionTimestamp: "2026-01-01T00:00:32Z", deletionGracePeriodSeconds: 30}}
- at: 3s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}, {id: proxy-2, state: Created, standIn: true}, {id: proxy-3, state: Created, standIn: true}]
- at: 4s
  policy: {dryRun: true}

--- # decisions
|
  at 0s:
    wake at 10s
  at 1s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-3]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 2s:
    DISCARD [proxy-1 proxy-3 proxy-2]
    wake at 7s
  at 3s:
    DISCARD [proxy-3 proxy-2]
    wake at 7s
  at 4s:
    wake at 7s
