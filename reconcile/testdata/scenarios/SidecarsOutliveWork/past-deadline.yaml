# The kubelet is failing this pod, which its status does not yet show.
- at: 10s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      activeDeadlineSeconds: 10
      containers: [{name: work}, {name: proxy}]
    status:
      startTime: "2026-01-01T00:00:00Z"
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]

--- # decisions
|
  at 10s:
    wake at 55s
