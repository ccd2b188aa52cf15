# A killed agent has left the holder of a sidecar's name. It stays while there is a stand-in, and for 5 s after that.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  sandboxes: [{id: sandbox, ready: true, heldNames: [{id: holder, sidecar: proxy}]}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
  node: {runtimeName: cri-o, runtimeMatches: true}
  shown: true
  lookups: {events: {}}
- at: 4s
- at: 5s
- at: 6s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}]
  shown: true
- at: 12s
- at: 13s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited}]
  shown: true
- at: 18s

--- # decisions
|
  at 0s:
    wake at 5s
  at 4s:
    wake at 5s
  at 5s:
    RELEASE [holder]
  at 6s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    wake at 11s
  at 12s:
    read Lease
    wake at 19s
  at 13s:
    wake at 18s
  at 18s:
    RELEASE [holder]
