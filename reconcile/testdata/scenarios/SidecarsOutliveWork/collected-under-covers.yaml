# The covers stay when the garbage collector has taken the sidecar from under them.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
  shown: true
  defaultLinger: true
  lookups: {events: {}}
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 143}]
- at: 1500ms
  containers: [{id: work-0, state: Exited}, {id: proxy-1, state: Created, standIn: true}, {id: proxy-2, state: Created, standIn: true}, {id: proxy-3, state: Created, standIn: true}]

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    COVER proxy-0
    read Events
    wake at 16s
  at 1.5s:
    wake at 16s
