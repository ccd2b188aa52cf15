# A pod that runs may be recovering. One that keeps restarting is not.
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
      containerStatuses:
      - {name: db, containerID: "c://db-2", state: {running: {}}, restartCount: 2}
  containers: [{id: db-2, state: Running}]
  policy: {rules: {RolloutBlocked: {mode: Act}}}
  lookups: 
    owner:
      statefulSet:
        metadata: {name: db}
        spec: {replicas: 3, updateStrategy: {type: RollingUpdate, rollingUpdate: {}}}
        status: {currentRevision: old, updateRevision: new, readyReplicas: 2}
- at: 30s
- at: 330s
- at: 6m
  pod:
    status:
      containerStatuses:
      - {name: db, containerID: "c://db-3", state: {running: {}}, restartCount: 3}
  containers: [{id: db-3, state: Running}]

--- # decisions
|
  at 0s:
    wake at 30s
  at 30s:
    suspect RolloutBlocked/OutdatedPodNotReady, due at 5m30s
    read owner
    wake at 1m30s
  at 5m30s:
    STUCK RolloutBlocked/OutdatedPodNotReady: StatefulSet db is rolling out revision new, but will not replace this pod of revision old until it is Ready. podmedic does not evict the pod, because it may be recovering: none of its containers waits or keeps restarting. A StatefulSet that is created with podManagementPolicy: Parallel does not wait like this, but that field cannot be changed later. Delete the pod, and it comes back on the new revision: kubectl delete pod -n default db-0
    event RolloutBlocked
    write Stuck=True (RolloutBlocked)
    write Findings=True (OutdatedPodNotReady)
    read owner
    wake at 6m30s
  at 6m0s:
    STUCK RolloutBlocked/OutdatedPodNotReady: StatefulSet db is rolling out revision new, but will not replace this pod of revision old until it is Ready. podmedic will now evict the pod. A StatefulSet that is created with podManagementPolicy: Parallel does not wait like this, but that field cannot be changed later. Delete the pod, and it comes back on the new revision: kubectl delete pod -n default db-0
    REMEDY RolloutBlocked: evict
      Evicting the pod. StatefulSet db is rolling out revision new, but will not replace this pod of revision old until it is Ready.
    write Stuck=True (RolloutBlocked)
    write Findings=True (OutdatedPodNotReady)
    read Lease
    read owner
    wake at 6m7s
