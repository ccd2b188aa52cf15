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
    suspect SidecarsOutliveWork, due at 0s
    read Events
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The kubelet killed the work (work exited with code 0) and will not restart it, and the pod is held up by sidecar proxy. podmedic will not finish the pod, which would then count as Succeeded. See the pod's Events for the probe or change behind that, and delete the pod.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=False (WorkKilled): The kubelet killed a main container.
    read Events
    wake at 35s
  at 2h0m0s:
    STUCK SidecarsOutliveWork: The kubelet killed the work (work exited with code 0) and will not restart it, and the pod is held up by sidecar proxy. podmedic will not finish the pod, which would then count as Succeeded. See the pod's Events for the probe or change behind that, and delete the pod.
