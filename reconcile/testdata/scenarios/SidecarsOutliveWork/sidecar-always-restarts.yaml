# A stand-in would only restart this sidecar.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      restartPolicy: Always
      containers: [{name: work, restartPolicy: Never}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end proxy, because the kubelet restarts it even after exit code 0. In the pod's manifest, make it a native sidecar, or give it restartPolicy: Never. Then delete this pod: kubectl delete pod -n default pod
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
