# With Count the agent runs the hook and stops the sidecar: one stop at a time, two in all, one hook.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/sidecar-exit: "count"}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {events: {}}
- at: 20s
  pod:
    metadata:
      annotations: {podmedic.io/prestop-claimed: "proxy-0"}
  history: {stops: {proxy-0: {inFlight: true}}}
- at: 1m
  history: {stops: {proxy-0: {ended: 1}}}
- at: 2m
  history: {stops: {proxy-0: {ended: 2}}}
- at: 3m

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    REMEDY SidecarsOutliveWork: stop [proxy proxy-0, grace 30s, hook]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 30s
  at 20s:
    suspect SidecarsOutliveWork, due at 0s
    read Events
    wake at 50s
  at 1m0s:
    suspect SidecarsOutliveWork, due at 0s
    REMEDY SidecarsOutliveWork: stop [proxy proxy-0, grace 30s]
    read Events
    wake at 1m30s
  at 2m0s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic's 2 stops had no effect. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    STUCK RuntimeStalled: Container proxy (proxy-0) still runs after 2 stops. On the node, see the runtime's log, and look for a hung shim or a process in state D. If the runtime's restart does not help, drain and reboot the node.
    event SidecarsOutliveWork
    event RuntimeStalled
    write Stuck=True (SidecarsOutliveWork)
    read Events
    wake at 3m0s
  at 3m0s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic's 2 stops had no effect. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    STUCK RuntimeStalled: Container proxy (proxy-0) still runs after 2 stops. On the node, see the runtime's log, and look for a hung shim or a process in state D. If the runtime's restart does not help, drain and reboot the node.
    read Events
    wake at 4m30s
