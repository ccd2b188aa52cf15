# Succeeded pods count, also those that the Job has not yet counted.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/min-available: "4"}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: ranks, uid: owner, controller: true}]
    spec:
      containers: [{name: rank}]
    status:
      containerStatuses:
      - {name: rank, containerID: "c://rank-0", state: {running: {}}}
  containers: [{id: rank-0, state: Running}]
  lookups: {owner: {job: {metadata: {name: ranks}, status: {ready: 1, succeeded: 2}}}}
- at: 5m
- at: 6m
  lookups: {owner: {job: {metadata: {name: ranks}, status: {ready: 1, succeeded: 2, uncountedTerminatedPods: {succeeded: [other]}}}}}

--- # decisions
|
  at 0s:
    suspect GroupBelowMinimum/TooFewPodsReady, due at 5m0s
    read owner
    wake at 1m0s
  at 5m0s:
    STUCK GroupBelowMinimum/TooFewPodsReady: Job ranks needs a minimum of 4 pods, but has 1 running and ready, and 2 completed. Find its pods that are Pending or not Ready: kubectl get pods -n default -l batch.kubernetes.io/job-name=ranks
    event GroupBelowMinimum
    write Stuck=True (GroupBelowMinimum)
    write Findings=True (TooFewPodsReady)
    read owner
    wake at 6m0s
  at 6m0s:
    write Stuck=False (NoRuleHolds)
    write Findings=False (NoRuleHolds)
    read owner
    wake at 7m0s
