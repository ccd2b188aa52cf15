# A well-known sidecar that nobody declared is only reported. The annotation then frees the pod.
- at: 0s
  pod:
    metadata:
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, uid: owner, controller: true}]
    spec:
      containers: [{name: work}, {name: istio-proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: istio-proxy, containerID: "c://istio-proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: istio-proxy-0, state: Running}]
- at: 30s
- at: 1m
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "istio-proxy"}
- at: 61s
  containers: [{id: work-0, state: Exited}, {id: istio-proxy-0, state: Running}, {id: istio-proxy-1, state: Exited, standIn: true}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 30s
    wake at 30s
  at 30s:
    STUCK SidecarsOutliveWork: The Job's other containers are finished (work exited with code 0), and only istio-proxy runs on, which looks like a sidecar. podmedic does not act on a guess. If it is one, add the annotation podmedic.io/sidecars: "istio-proxy" to this pod and to the Job's pod template.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
  at 1m0s:
    suspect SidecarsOutliveWork, due at 1m0s
    REMEDY SidecarsOutliveWork: stand_in [istio-proxy istio-proxy-0]
    write Stuck=False (NoRuleHolds)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 1m1s:
    wake at 1m6s
