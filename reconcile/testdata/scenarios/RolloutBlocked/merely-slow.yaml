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
    suspect RolloutBlocked, due at 5m30s
    read owner
    wake at 1m30s
  at 5m30s:
    STUCK RolloutBlocked: StatefulSet db is rolling out revision new, but waits for this pod of revision old to be Ready before it replaces it. podmedic does not evict it, because no container waits or keeps restarting: it may be recovering. Delete the pod, and it comes back on the new revision. The lasting cure is podManagementPolicy: Parallel.
    event RolloutBlocked
    write Stuck=True (RolloutBlocked)
    read owner
    wake at 6m30s
  at 6m0s:
    STUCK RolloutBlocked: StatefulSet db is rolling out revision new, but waits for this pod of revision old to be Ready before it replaces it. Delete the pod, and it comes back on the new revision. The lasting cure is podManagementPolicy: Parallel.
    REMEDY RolloutBlocked: evict
    write Stuck=True (RolloutBlocked)
    read Lease
    read owner
    wake at 6m7s
