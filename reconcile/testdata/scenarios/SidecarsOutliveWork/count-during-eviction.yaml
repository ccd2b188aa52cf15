# Under node pressure the kubelet terminates a pod without deleting it. Its hooks and signals are not repeated.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy", podmedic.io/sidecar-exit: "count"}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  lookups: {events: {items: [{reason: Killing, container: work, message: Stopping container work}]}}
- at: 10s

--- # decisions
|
  at 0s:
    wake at 45s
  at 10s:
    wake at 45s
