# The kubelet writes no status while it ends a pod for a shutdown or an eviction. Nothing is said or done.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
  shown: true
- at: 1s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 29s
- at: 30s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited, exitCode: 143}]

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    wake at 46s
  at 29s:
    wake at 46s
  at 30s:
    wake at 46s
