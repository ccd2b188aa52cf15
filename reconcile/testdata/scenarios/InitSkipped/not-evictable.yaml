# Only a pod that a controller will re-create is evicted, and never a critical one.
- at: 0s
  pod:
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
- at: 16s
  pod:
    metadata:
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: batch, uid: owner, controller: true}]
  lookups: {owner: {job: {spec: {backoffLimit: 1}, status: {failed: 1}}}}
- at: 17s
  lookups: {owner: {job: {spec: {backoffLimit: 2}, status: {failed: 1}}}}
- at: 18s
  pod:
    spec:
      priority: 2000000000

--- # decisions
|
  at 0s:
    suspect InitSkipped, due at 15s
    wake at 5s
  at 15s:
    STUCK InitSkipped: The kubelet started work in a new sandbox in which init container setup never ran, so whatever that sets up there, such as network rules, is missing. podmedic does not evict it, because no controller is known to re-create it. Delete the pod, so that it starts afresh.
    event InitSkipped
    write Stuck=True (InitSkipped)
    write SandboxInitialized=False (InitSkipped): These init containers never ran in the active sandbox: setup.
  at 16s:
    STUCK InitSkipped: The kubelet started work in a new sandbox in which init container setup never ran, so whatever that sets up there, such as network rules, is missing. podmedic does not evict it, because its Job may fail rather than re-create it. Delete the pod, so that it starts afresh.
    write Stuck=True (InitSkipped)
    read owner
    wake at 21s
  at 17s:
    STUCK InitSkipped: The kubelet started work in a new sandbox in which init container setup never ran, so whatever that sets up there, such as network rules, is missing. Delete the pod, so that it starts afresh.
    REMEDY InitSkipped: evict
    write Stuck=True (InitSkipped)
    read Lease
    read owner
    wake at 22s
  at 18s:
    STUCK InitSkipped: The kubelet started work in a new sandbox in which init container setup never ran, so whatever that sets up there, such as network rules, is missing. podmedic never evicts a critical pod. Delete the pod, so that it starts afresh.
    write Stuck=True (InitSkipped)
