# The kubelet sleeps on after the container has exited.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:05:00Z"
      deletionGracePeriodSeconds: 300
    spec:
      containers: [{name: work, lifecycle: {preStop: {sleep: {seconds: 290}}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}]
  lookups: {events: {}}
- at: 30s
- at: 31s
  policy: {rules: {DeletionBlocked: {mode: Act}}}

--- # decisions
|
  at 0s:
    suspect DeletionBlocked, due at 30s
    wake at 5s
  at 30s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the kubelet is sleeping out the preStop sleep of work (290 s), although that container has exited. podmedic is not acting, because this rule's mode is Report. Wait, or delete the pod with --grace-period=0 --force.
    event DeletionBlocked
    write Stuck=True (DeletionBlocked)
    write ContainersStopped=True (NothingRuns): No container runs in any sandbox of the pod.
    read Events
    wake at 1m0s
  at 31s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the kubelet is sleeping out the preStop sleep of work (290 s), although that container has exited. Wait, or delete the pod with --grace-period=0 --force.
    REMEDY DeletionBlocked: delete
    write Stuck=True (DeletionBlocked)
    read Lease
    read Events
    wake at 38s
