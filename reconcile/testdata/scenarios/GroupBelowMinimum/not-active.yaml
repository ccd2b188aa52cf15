# A Job that is suspended or complete is never below its minimum.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/min-available: "4"}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: ranks, uid: owner, controller: true}]
    spec:
      containers: [{name: rank}]
    status:
      containerStatuses:
      - {name: rank, containerID: "c://rank-0", state: {running: {}}}
  containers: [{id: rank-0, state: Running}]
  lookups: {owner: {job: {metadata: {name: ranks}, spec: {suspend: true}, status: {}}}}
- at: 1h
  lookups: {owner: {job: {metadata: {name: ranks}, status: {conditions: [{type: Complete, status: "True"}]}}}}

--- # decisions
|
  at 0s:
    read owner
    wake at 1m0s
  at 1h0m0s:
    read owner
    wake at 1h1m0s
