# A container's Pulled Event from before its crash does not rule out the pull of another.
- at: 0s
  policy: {rules: {StartStalled: {mode: Act}}}
  pod:
    metadata:
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: r, controller: true}]
    spec:
      restartPolicy: Always
      containers: [{name: a}, {name: b, image: big}]
  containers: [{id: a-0, state: Exited, exitCode: 1, startedAt: "2025-12-31T23:59:59.300Z", finishedAt: "2025-12-31T23:59:59.400Z"}]
  lookups:
    kubeletVersion: v1.37.2
    owner: {}
    events:
      items:
      - {reason: Created, count: 24, lastSeen: "2025-12-31T23:59:58Z"}
      - {reason: Pulled, container: a, lastSeen: "2025-12-31T23:59:59Z"}
- at: 10m

--- # decisions
|
  at 0s:
    wake at 2m10s
  at 10m0s:
    suspect StartStalled/ContainerNotRestarted, due at 10m10s
    read Events
    wake at 10m10s
