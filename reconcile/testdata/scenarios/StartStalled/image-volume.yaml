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
    suspect StartStalled/ContainerNotStarted, due at 2m0s
    wake at 2m0s
  at 2m0s:
    read Events
    wake at 3m0s
  at 2h0m0s:
    STUCK StartStalled/ContainerNotStarted [work]: Container work should have been started by now. The kubelet gives no reason. podmedic is not acting, because the kubelet may be pulling an image, and will carry on with the pod after that. Check that the kubelet is running. Then delete the pod, or first read the kubelet's log on the node: journalctl -u kubelet --grep pod
    event StartStalled
    write Stuck=True (StartStalled)
    write Findings=True (ContainerNotStarted)
    read Events
    wake at 2h10m0s
