# Work that exits 0 when the kubelet kills it is not called Succeeded, even once the Event has expired.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work, livenessProbe: {}}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {events: {items: [{reason: Killing, container: work, message: Container work failed liveness probe}]}}
- at: 5s
- at: 2h
  lookups: {events: {}}
  restart: true

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/WorkKilled, due at 0s
    read Events
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/WorkKilled [proxy]: The kubelet killed the work (work exited with code 0) and will not restart it, and sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because it would then count as Succeeded. The pod's Events name the probe, hook or change behind the kill. Once you have read them, delete the pod: kubectl delete pod -n default pod
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (WorkKilled)
    write WorkCompleted=False (WorkKilled): The kubelet killed a main container.
    read Events
    wake at 35s
  at 2h0m0s:
    STUCK SidecarsOutliveWork/WorkKilled [proxy]: The kubelet killed the work (work exited with code 0) and will not restart it, and sidecar proxy keeps the pod from ending. podmedic will not finish the pod, because it would then count as Succeeded. The pod's Events name the probe, hook or change behind the kill. Once you have read them, delete the pod: kubectl delete pod -n default pod
