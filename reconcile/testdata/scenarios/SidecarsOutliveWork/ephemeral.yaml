# A debug container delays no completion, and is no reason to act.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
      ephemeralContainers: [{name: debug}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      ephemeralContainerStatuses:
      - {name: debug, containerID: "c://debug-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: debug-0, state: Running}]
- at: 1h

--- # decisions
|
  at 0s:
    nothing
  at 1h0m0s:
    nothing
