# With Count, a sidecar that has a hook and a liveness probe is handed over to the kubelet. The stand-in
# goes as soon as the kubelet has begun, and the agent stops nothing within the grace period.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy, podmedic.io/sidecar-exit: Count}
    spec:
      containers: [{name: work}, {name: proxy, livenessProbe: {}, lifecycle: {preStop: {}}}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  lookups: {events: {}}
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, exitCode: 75, standIn: true}]
- at: 2s
  shown: true
- at: 3s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 30s
  restart: true
- at: 31s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 1}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0, hand-over]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 30s
  at 1s:
    wake at 6s
  at 2s:
    DISCARD [proxy-1]
    wake at 7s
  at 3s:
    wake at 7s
  at 30s:
    wake at 35s
  at 31s:
    nothing
