# A restarted agent announces no remedy that will not come.
- at: 0s
  pod:
    metadata:
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: batch, uid: owner, controller: true}]
    spec:
      initContainers: [{name: setup}]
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
  lookups: {owner: {job: {spec: {backoffLimit: 0}}}}
- at: 15s
- at: 20s # the Job has no retry to spare
  restart: true
- at: 30s # it has one, but the kubelet is down
  restart: true
  lookups:
    owner: {job: {spec: {backoffLimit: 1}}}
    lease: {renewedAt: "2025-12-31T23:59:00Z", overdue: true}

--- # decisions
|
  at 0s:
    suspect InitSkipped/InitContainerSkipped, due at 15s
    wake at 5s
  at 15s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic does not evict the pod, because its Job may then fail instead of re-creating it. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    event InitSkipped
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
    write SandboxInitialized=False (InitSkipped): These init containers never ran in the pod's current sandbox: setup.
    read owner
    wake at 20s
  at 20s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic does not evict the pod, because its Job may then fail instead of re-creating it. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    read owner
    wake at 25s
  at 30s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. The kubelet has stopped renewing the node's Lease. podmedic does not act until the kubelet is back. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
    read Lease
    read owner
    wake at 35s
