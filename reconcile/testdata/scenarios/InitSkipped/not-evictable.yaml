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
    suspect InitSkipped/InitContainerSkipped, due at 15s
    wake at 5s
  at 15s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic does not evict the pod, because no controller is known to re-create it. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    event InitSkipped
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
    write SandboxInitialized=False (InitSkipped): These init containers never ran in the pod's current sandbox: setup.
  at 16s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic does not evict the pod, because its Job may then fail instead of re-creating it. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
    read owner
    wake at 21s
  at 17s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic will now evict the pod. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    REMEDY InitSkipped: evict
      Evicting the pod. The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing.
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
    read Lease
    read owner
    wake at 22s
  at 18s:
    STUCK InitSkipped/InitContainerSkipped [setup]: The kubelet started container work in a new sandbox in which init container setup never ran. Whatever that sets up in the sandbox, such as network rules, is missing. podmedic never evicts a critical pod. Delete the pod, so that its replacement starts from the beginning: kubectl delete pod -n default pod
    write Stuck=True (InitSkipped)
    write Findings=True (InitContainerSkipped)
