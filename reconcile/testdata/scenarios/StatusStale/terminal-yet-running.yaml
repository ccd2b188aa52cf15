# The phase says that all is over.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
    status:
      phase: Failed
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
  containers: [{id: work-0, state: Running}]
- at: 45s

--- # decisions
|
  at 0s:
    wake at 45s
  at 45s:
    STUCK StatusStale/RunningInEndedPod [work]: The pod's phase is Failed, but container work still runs. To stop it by hand, run this on the node: crictl stop --timeout 30 work-0
    event StatusStale
    write Stuck=True (StatusStale)
    write Findings=True (RunningInEndedPod)
