# The API dates the init container's last run before the active sandbox.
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
      - {name: setup, containerID: "c://setup-0", state: {terminated: {exitCode: 0, finishedAt: "2025-12-31T23:58:00Z"}}}
      containerStatuses:
      - {name: work, containerID: "c://work-1", state: {running: {}}}
  sandboxes:
  - {id: new, attempt: 1, ready: true, createdAt: "2025-12-31T23:59:00.5Z", containers: [{id: work-1, state: Running}]}
  policy: {rules: {InitSkipped: {mode: Act}}}
- at: 15s

--- # decisions
|
  at 0s:
    suspect InitSkipped/InitContainerSkipped, due at 15s
    wake at 5s
  at 15s:
    suspect InitSkipped/InitContainerSkipped, due at 15s
    REMEDY InitSkipped: evict
      Evicting the pod. The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing.
    write SandboxInitialized=False (InitSkipped): These init containers never ran in the pod's current sandbox: setup.
    read Lease
    wake at 22s
