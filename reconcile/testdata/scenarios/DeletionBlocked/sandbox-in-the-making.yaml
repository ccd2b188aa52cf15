# CRI does not list a sandbox that is being made, whether it is the first or one after a reboot. The deletion
# is forced only once the kubelet has taken it up.
- at: 0s
  pod:
    metadata: {deletionTimestamp: "2026-01-01T00:00:30Z", deletionGracePeriodSeconds: 30, generation: 2}
    spec:
      restartPolicy: Always
      containers: [{name: work}]
    status: {phase: Pending, observedGeneration: 1}
  sandboxes: []
  policy: {rules: {DeletionBlocked: {mode: Act}}}
  lookups: {events: {}}
- at: 30s
- at: 31s
  sandboxes: [{id: old, containers: [{id: work-0, state: Exited, exitCode: 255}]}]
- at: 1m
  pod: {status: {observedGeneration: 2}}

--- # decisions
|
  at 0s:
    suspect DeletionBlocked, due at 30s
    wake at 5s
  at 30s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the kubelet has not taken the deletion up. It may be waiting for the creation of the pod's sandbox, which has not returned. podmedic does not force the deletion, because the kubelet could still start the containers in a new sandbox. Check that the kubelet is running, and see the runtime's log for a CNI plugin that is slow or hangs.
    event DeletionBlocked
    write Stuck=True (DeletionBlocked) [generation 2]
    write ContainersStopped=True (NothingRuns): No container runs in any sandbox of the pod. [generation 2]
    read Events
    wake at 1m0s
  at 31s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the kubelet has not finished its clean-up. podmedic does not force the deletion, because the kubelet could still start the containers in a new sandbox. Check that the kubelet is running, and see its log for this pod.
    write Stuck=True (DeletionBlocked) [generation 2]
    read Events
    wake at 1m1s
  at 1m0s:
    STUCK DeletionBlocked: The pod is being deleted and nothing of it runs, but the kubelet has not finished its clean-up. Check that the kubelet is running, and see its log for this pod.
    REMEDY DeletionBlocked: delete
    write Stuck=True (DeletionBlocked) [generation 2]
    read Lease
    read Events
    wake at 1m7s
