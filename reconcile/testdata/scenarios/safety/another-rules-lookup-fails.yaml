# GroupBelowMinimum cannot read the Job. The stand-in does not depend on that.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy, podmedic.io/min-available: "2"}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: job, uid: owner, controller: true}]
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  lookups: {error: forbidden, failed: {owner: forbidden}}
- at: 1s # nor does it matter if the caller does not say which lookup failed
  lookups: {error: forbidden}

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read owner
    wake at 1m0s
  at 1s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    read owner
    wake at 1m1s
