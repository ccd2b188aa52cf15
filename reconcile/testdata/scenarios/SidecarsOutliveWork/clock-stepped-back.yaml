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
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end proxy yet, because the node's clock has been set back to before that sidecar was created. It will finish the pod once the clock has passed 2026-01-01 00:10:00 UTC. Check the node's time service.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 10m0s
  at 9m0s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end proxy yet, because the node's clock has been set back to before that sidecar was created. It will finish the pod once the clock has passed 2026-01-01 00:10:00 UTC. Check the node's time service.
    wake at 10m0s
  at 10m0s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will now end sidecar proxy so that the pod can finish. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
