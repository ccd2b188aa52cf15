# The API rounds down, so a run in the sandbox's first second is no proof of a skip.
- at: 0s
  pod:
    metadata:
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: owner, controller: true}]
    spec:
      restartPolicy: Always
      initContainers:
      - {name: setup}
      containers: [{name: work}]
    status:
      conditions: [{type: Initialized, status: "True"}]
      initContainerStatuses:
      - {name: setup, containerID: "c://setup-0", state: {terminated: {exitCode: 0, finishedAt: "2025-12-31T23:59:00Z"}}}
      containerStatuses:
      - {name: work, containerID: "c://work-1", state: {running: {}}}
  sandboxes:
  - {id: new, attempt: 1, ready: true, createdAt: "2025-12-31T23:59:00.5Z", containers: [{id: work-1, state: Running}]}
  policy: {rules: {InitSkipped: {mode: Act}}}
- at: 1h

--- # decisions
|
  at 0s:
    nothing
  at 1h0m0s:
    nothing
