# A start that the API does not show is normal while the kubelet pulls the next image or runs a hook.
- at: 0s
  pod:
    spec:
      containers: [{name: first}, {name: second, lifecycle: {postStart: {}, preStop: {}}}]
    status:
      phase: Pending
  containers: [{id: first-0, state: Running}]
- at: 1m
- at: 61s
  containers: [{id: first-0, state: Running}, {id: second-0, state: Running}]
- at: 1h
- at: 2h # with neither excuse
  pod:
    spec:
      containers: [{name: first}, {name: second, lifecycle: null}]
- at: 2h15s

--- # decisions
|
  at 0s:
    suspect StartStalled/ContainerNotStarted, due at 2m0s
    wake at 2m0s
  at 1m0s:
    suspect StartStalled/ContainerNotStarted, due at 2m0s
    wake at 2m0s
  at 1m1s:
    nothing
  at 1h0m0s:
    nothing
  at 2h0m0s:
    suspect StatusStale/StartNotShown, due at 2h0m15s
    wake at 2h0m15s
  at 2h0m15s:
    STUCK StatusStale/StartNotShown [first]: Container first runs (first-0), but the pod's status does not show that instance as running. Check that the kubelet is running and can reach the API server. Restarting the kubelet refreshes the status.
    event StatusStale
    write Stuck=True (StatusStale)
    write Findings=True (StartNotShown)
    read Events
    wake at 2h0m45s
