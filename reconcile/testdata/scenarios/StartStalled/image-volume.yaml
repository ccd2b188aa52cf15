# The pull of an image volume has Events that name no container. Without them it is still not ruled out.
- at: 0s
  pod:
    metadata:
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: owner, controller: true}]
    spec:
      volumes: [{name: model, image: {pullPolicy: IfNotPresent}}]
      containers: [{name: work, imagePullPolicy: Never}]
    status: {phase: Pending}
  shown: true
  policy: {rules: {StartStalled: {mode: Act}}}
  lookups:
    events:
      items:
      - {reason: Pulling}
- at: 2m
- at: 2h
  lookups: {events: {}}

--- # decisions
|
  at 0s:
    suspect StartStalled, due at 2m0s
    wake at 2m0s
  at 2m0s:
    read Events
    wake at 3m0s
  at 2h0m0s:
    STUCK StartStalled: Container work should have been started, and has not been. The kubelet gives no reason. podmedic does not evict it, because the kubelet may be pulling an image. Check that the kubelet is running and see its log for this pod, or delete the pod.
    event StartStalled
    write Stuck=True (StartStalled)
    read Events
    wake at 2h10m0s
