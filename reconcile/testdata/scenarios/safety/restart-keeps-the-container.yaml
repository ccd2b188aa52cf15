# After a restart, two faults look equally old. The one that the pod carries stays.
- at: 0s
  pod:
    spec:
      containers: [{name: first}, {name: second}]
    status:
      containerStatuses:
      - {name: first, containerID: "c://first-0", state: {running: {}}}
      - {name: second, containerID: "c://second-0", state: {running: {}}}
  containers: [{id: first-0, state: Running}, {id: second-0, state: Running}, {id: second-1, state: Running}]
- at: 10s
  containers: [{id: first-0, state: Running}, {id: first-1, state: Running}, {id: second-0, state: Running}, {id: second-1, state: Running}]
- at: 60s
- at: 80s
  restart: true
- at: 140s

--- # decisions
|
  at 0s:
    suspect StrayContainer/DuplicateContainer, due at 1m0s
    wake at 1m0s
  at 10s:
    suspect StrayContainer/DuplicateContainer, due at 1m0s
    wake at 1m0s
  at 1m0s:
    STUCK StrayContainer/DuplicateContainer [second]: Container second runs 2 times (second-1, second-0). The pod's status names second-0. podmedic is not acting, because this rule's mode is Report. To stop the rest by hand, run this on the node: crictl stop --timeout 30 second-1
    event StrayContainer
    write Stuck=True (StrayContainer)
    write Findings=True (DuplicateContainer)
  at 1m20s:
    STUCK StrayContainer/DuplicateContainer [second]: Container second runs 2 times (second-1, second-0). The pod's status names second-0. podmedic is not acting, because this rule's mode is Report. To stop the rest by hand, run this on the node: crictl stop --timeout 30 second-1
    wake at 2m20s
  at 2m20s:
    STUCK StrayContainer/DuplicateContainer [second]: Container second runs 2 times (second-1, second-0). The pod's status names second-0. podmedic is not acting, because this rule's mode is Report. To stop the rest by hand, run this on the node: crictl stop --timeout 30 second-1
