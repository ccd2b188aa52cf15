# The kubelet has seen both exits and is failing the pod. A stand-in could only cost the sidecar's log.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 1}]
  shown: true

--- # decisions
|
  at 0s:
    nothing
