# Findings that an agent of 0.1.0 wrote stay on the pod, in today's words and with no second Event.
- at: 0s
  pod:
    metadata:
      name: db-0
      labels: {controller-revision-hash: old}
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: owner, controller: true}]
    spec:
      restartPolicy: Always
      containers: [{name: db}]
    status:
      conditions:
      - type: podmedic.io/Stuck
        status: "True"
        reason: StatusStale
        lastTransitionTime: "2025-12-31T23:00:00Z"
        message: "StatusStale: Any words.\nRolloutBlocked: Other words."
      containerStatuses:
      - {name: db, state: {waiting: {reason: ErrImageNeverPull}}}
  lookups: &blocked
    owner:
      statefulSet:
        metadata: {name: db}
        spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {}}}
        status: {currentRevision: old, updateRevision: new, readyReplicas: 2}
  containers: [{id: db-0, state: Running}]
- at: 1s

--- # decisions
|
  at 0s:
    STUCK StatusStale/StartNotShown [db]: Container db runs (db-0), but the pod's status does not show that instance as running. Check that the kubelet is running and can reach the API server. Restarting the kubelet refreshes the status.
    STUCK RolloutBlocked/OutdatedPodNotReady: StatefulSet db is rolling out revision new, but will not replace this pod of revision old until it is Ready. podmedic is not acting, because this rule's mode is Report. A StatefulSet that is created with podManagementPolicy: Parallel does not wait like this, but that field cannot be changed later. Delete the pod, and it comes back on the new revision: kubectl delete pod -n default db-0
    write Stuck=True (StatusStale)
    write Findings=True (StartNotShown)
    read Events
    read owner
    wake at 15s
  at 1s:
    STUCK StatusStale/StartNotShown [db]: Container db runs (db-0), but the pod's status does not show that instance as running. Check that the kubelet is running and can reach the API server. Restarting the kubelet refreshes the status.
    STUCK RolloutBlocked/OutdatedPodNotReady: StatefulSet db is rolling out revision new, but will not replace this pod of revision old until it is Ready. podmedic is not acting, because this rule's mode is Report. A StatefulSet that is created with podManagementPolicy: Parallel does not wait like this, but that field cannot be changed later. Delete the pod, and it comes back on the new revision: kubectl delete pod -n default db-0
    read Events
    read owner
    wake at 15s
