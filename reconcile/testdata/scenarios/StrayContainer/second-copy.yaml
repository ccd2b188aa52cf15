# Of two copies, the one that the API names is kept. If it names neither, both are.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Running}, {id: work-1, state: Running}]
  policy: {rules: {StrayContainer: {mode: Act}}}
- at: 60s
- at: 61s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-7", state: {running: {}}}
- at: 121s

--- # decisions
|
  at 0s:
    suspect StrayContainer/DuplicateContainer, due at 1m0s
    wake at 5s
  at 1m0s:
    suspect StrayContainer/DuplicateContainer, due at 1m0s
    REMEDY StrayContainer: stop [work work-1, grace 30s]
      Stopping container work with a grace period of 30 s. Container work runs 2 times (work-1, work-0). The pod's status names work-0.
    read Lease
    wake at 1m7s
  at 1m1s:
    suspect StrayContainer/DuplicateContainer, due at 2m1s
    wake at 2m1s
  at 2m1s:
    STUCK StrayContainer/DuplicateContainer [work]: Container work runs 2 times (work-1, work-0). podmedic cannot tell which one to keep, because the pod's status names none that is known to run. To end them all, delete the pod: kubectl delete pod -n default pod
    event StrayContainer
    write Stuck=True (StrayContainer)
    write Findings=True (DuplicateContainer)
