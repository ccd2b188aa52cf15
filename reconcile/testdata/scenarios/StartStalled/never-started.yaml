# The kubelet has made the sandbox, and neither starts the container nor says why.
- at: 0s
  pod:
    metadata:
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: owner, controller: true}]
    spec:
      containers: [{name: work}]
    status:
      phase: Pending
      containerStatuses:
      - {name: work, state: {waiting: {reason: ContainerCreating}}}
  lookups: {events: {items: [{reason: Pulled, container: work}]}}
- at: 2m
- at: 121s
  policy: {rules: {StartStalled: {mode: Act}}}

--- # decisions
|
  at 0s:
    suspect StartStalled, due at 2m0s
    wake at 2m0s
  at 2m0s:
    STUCK StartStalled: Container work should have been started, and has not been. The kubelet gives no reason. podmedic is not acting, because this rule's mode is Report. Check that the kubelet is running and see its log for this pod, or delete the pod.
    event StartStalled
    write Stuck=True (StartStalled)
    read Events
    wake at 3m0s
  at 2m1s:
    STUCK StartStalled: Container work should have been started, and has not been. The kubelet gives no reason. Check that the kubelet is running and see its log for this pod, or delete the pod.
    REMEDY StartStalled: evict
    write Stuck=True (StartStalled)
    read Lease
    read Events
    wake at 2m8s
