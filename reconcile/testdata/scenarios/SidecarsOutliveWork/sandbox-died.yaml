# The kubelet stopped the work to replace a dead sandbox. That stays on record through a reboot.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      restartPolicy: OnFailure
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-1", state: {running: {}}}
  sandboxes:
  - {id: new, attempt: 1, ready: true, containers: [{id: proxy-1, state: Running}]}
  - {id: old, containers: [{id: work-0, state: Exited}]}
  lookups: {events: {items: [{reason: Killing, container: work, message: Stopping container work}]}}
- at: 5s
- at: 2h
  sandboxes:
  - {id: new, attempt: 1, containers: [{id: proxy-1, state: Exited, exitCode: 255}]}
  - {id: old, containers: [{id: work-0, state: Exited}]}
  lookups: {events: {}}
  restart: true
- at: 2h1s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-2", state: {running: {}}}
  sandboxes:
  - {id: newer, attempt: 2, ready: true, containers: [{id: proxy-2, state: Running}]}
  - {id: old, containers: [{id: work-0, state: Exited}]}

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
    write Stuck=False (NoRuleHolds)
    wake at 2h0m45s
  at 2h0m1s:
    suspect SidecarsOutliveWork, due at 2h0m1s
    wake at 2h0m6s
