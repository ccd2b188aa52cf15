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
    suspect SidecarsOutliveWork, due at 1s
    read Events
    wake at 6s
  at 6s:
    STUCK SidecarsOutliveWork: The kubelet killed the work (work exited with code 0) and will not restart it, and the pod is held up by sidecar proxy. podmedic will not finish the pod, which would then count as Succeeded. See the pod's Events for the probe or change behind that, and delete the pod.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=False (WorkKilled): The kubelet killed a main container.
    read Events
    wake at 36s
