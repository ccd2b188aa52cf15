# A default of Count cannot apply to a pod that restarts its containers.
- at: 0s
  pod:
    spec:
      restartPolicy: OnFailure
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  policy: {sidecars: {names: [proxy], exit: Count}}
  lookups: {events: {}}
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    read Events
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot stop proxy, because the kubelet could restart it: sidecar-exit Count needs restartPolicy: Never. To finish the pod without that sidecar's exit code, run: kubectl annotate pod -n default pod --overwrite podmedic.io/sidecar-exit=Ignore
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
    read Events
    wake at 35s
