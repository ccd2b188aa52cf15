# The message quotes the kubelet's last warning, and a sandbox that will not stop is reported.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:00:30Z"
      deletionGracePeriodSeconds: 30
    spec:
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
  sandboxes:
  - {id: sandbox, networkLeft: true, containers: [{id: work-0, state: Exited}]}
  policy: {rules: {DeletionBlocked: {mode: Act}}}
  lookups: {events: {items: [{reason: FailedKillPod, warning: true, lastSeen: "2026-01-01T00:00:00Z", message: "failed to destroy network\e[2J"}]}}
- at: 30s
- at: 31s
  history: {failures: {DeletionBlocked: {cause: plugin failed, retryAt: "2026-01-01T00:01:00Z"}}}

--- # decisions
|
  at 0s:
    suspect DeletionBlocked, due at 30s
    wake at 5s
  at 30s:
    suspect DeletionBlocked, due at 30s
    REMEDY DeletionBlocked: delete
    write ContainersStopped=True (NothingRuns): No container runs in any sandbox of the pod.
    read Lease
    read Events
    wake at 37s
  at 31s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the teardown of its network fails. The kubelet's last warning: FailedKillPod: failed to destroy network�[2J. podmedic could not stop the sandbox and delete the pod with grace 0, and will try again: plugin failed. Repair the node's CNI plugin; the kubelet keeps trying.
    event DeletionBlocked
    write Stuck=True (DeletionBlocked)
    read Lease
    read Events
    wake at 38s
