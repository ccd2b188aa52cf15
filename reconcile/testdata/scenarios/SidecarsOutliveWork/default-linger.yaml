# A sidecar that leaves by itself within the default linger costs no write.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 9s
- at: 9500ms
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited}]
- at: 11s
  shown: true
  pod: {status: {phase: Succeeded}}

--- # decisions
|
  at 0s:
    wake at 10s
  at 9s:
    wake at 10s
  at 9.5s:
    wake at 55s
  at 11s:
    nothing
