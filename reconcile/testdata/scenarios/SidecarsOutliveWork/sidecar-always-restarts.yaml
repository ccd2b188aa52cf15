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
    suspect SidecarsOutliveWork, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. No stand-in can be placed for proxy, because the kubelet restarts it even after exit code 0. Make it a native sidecar, or give it restartPolicy: Never, with which podmedic.io/sidecar-exit: Count also works.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
