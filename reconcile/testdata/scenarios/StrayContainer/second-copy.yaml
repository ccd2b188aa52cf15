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
    suspect StrayContainer, due at 1m0s
    wake at 5s
  at 1m0s:
    suspect StrayContainer, due at 1m0s
    REMEDY StrayContainer: stop [work work-1, grace 30s]
    read Lease
    wake at 1m7s
  at 1m1s:
    suspect StrayContainer, due at 2m1s
    wake at 2m1s
  at 2m1s:
    STUCK StrayContainer: Container work runs 2 times (work-1 work-0). podmedic cannot tell which to keep, because the API names none that is known to run. Delete the pod.
    event StrayContainer
    write Stuck=True (StrayContainer)
