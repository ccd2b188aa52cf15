# The kubelet ignores a stand-in that is dated before the sidecar. The sidecar is not stopped, and gets a
# new stand-in once the clock has caught up.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running, createdAt: "2026-01-01T00:10:00Z"}]
  shown: true
- at: 5s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running, createdAt: "2026-01-01T00:10:00Z"}, {id: proxy-1, state: Exited, standIn: true}]
- at: 9m
- at: 10m

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. No stand-in can be placed for proxy yet, because the node's clock has been set back to before that sidecar's creation. podmedic will finish the pod once the clock has passed 2026-01-01T00:10:00Z. Check the node's time service.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 10m0s
  at 9m0s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. No stand-in can be placed for proxy yet, because the node's clock has been set back to before that sidecar's creation. podmedic will finish the pod once the clock has passed 2026-01-01T00:10:00Z. Check the node's time service.
    wake at 10m0s
  at 10m0s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write Stuck=True (SidecarsOutliveWork)
