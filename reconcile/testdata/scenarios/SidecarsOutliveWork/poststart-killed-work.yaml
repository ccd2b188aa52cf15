# The kubelet kills a container whose postStart hook fails, and it may then exit 0.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: proxy}, {name: work, lifecycle: {postStart: {}}}]
    status:
      containerStatuses:
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: proxy-0, state: Running}, {id: work-0, state: Exited}]
  lookups: {events: {items: [{reason: Killing, container: work, message: FailedPostStartHook}]}}
- at: 1s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
- at: 6s

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    suspect SidecarsOutliveWork/WorkKilled, due at 1s
    read Events
    wake at 6s
  at 6s:
    STUCK SidecarsOutliveWork/WorkKilled [proxy]: The kubelet killed the work (work exited with code 0) and will not restart it, and sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because it would then count as Succeeded. The pod's Events name the probe, hook or change behind the kill. Once you have read them, delete the pod: kubectl delete pod -n default pod
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkKilled)
    write WorkCompleted=False (WorkKilled): The kubelet killed a main container.
    read Events
    wake at 36s
