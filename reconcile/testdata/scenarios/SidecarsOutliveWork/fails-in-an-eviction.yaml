# In an eviction both exit together too. An Event of that spares the pod the covers. Without one, the API
# never shows the work's exit, so no stand-in runs, and the covers are taken away.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
  shown: true
  lookups: {events: {items: [{reason: Killing, container: work, message: Stopping container work}]}}
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 143}]
- at: 2s
  lookups: {events: {}}
- at: 5s # too long after the work
- at: 6s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 143}, {id: proxy-1, state: Created, standIn: true}]
- at: 16s

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    read Events
    wake at 16s
  at 2s:
    COVER proxy-0
    read Events
    wake at 16s
  at 5s:
    wake at 16s
  at 6s:
    wake at 16s
  at 16s:
    DISCARD [proxy-1]
    wake at 46s
