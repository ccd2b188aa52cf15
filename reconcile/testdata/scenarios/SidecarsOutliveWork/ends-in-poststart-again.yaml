# The Events of two runs are folded into one, which is exact only for the first. The second run is known to have
# ended by itself if its hook was seen to die with it.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      restartPolicy: OnFailure
      containers: [{name: proxy}, {name: work, lifecycle: {postStart: {exec: {}}}}]
  containers: [{id: proxy-0, state: Running}, {id: work-1, state: Exited, startedAt: "2025-12-31T23:59:57Z", finishedAt: "2025-12-31T23:59:59.400Z"}]
  shown: true
  lookups:
    events:
      items:
      - {reason: Killing, container: work, message: FailedPostStartHook, count: 2, firstSeen: "2025-12-31T23:59:50.700Z", lastSeen: "2025-12-31T23:59:59Z"}
- at: 7s
- at: 8s
  pod: {status: {conditions: null}}
  containers: [{id: proxy-0, state: Running}, {id: work-1, state: Exited, startedAt: "2025-12-31T23:59:57Z", finishedAt: "2025-12-31T23:59:59.400Z", firstExecDiedWithIt: true}]

--- # decisions
|
  at 0s:
    read Events
    wake at 2s
  at 7s:
    STUCK SidecarsOutliveWork/WorkMayBeKilled [proxy]: The work has ended (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because the kubelet may have killed the work, and the pod's Events do not rule that out. Read the work's log. If the work was cut short, delete the pod. If not, stop the sidecar on the node, and its exit code then counts: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkMayBeKilled)
    write WorkCompleted=False (WorkMayBeKilled): The main containers have exited, but the kubelet may have killed one.
    read Events
    wake at 37s
  at 8s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 38s
