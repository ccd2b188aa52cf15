# The whole life of a Job pod with a declared sidecar: two writes, and nothing while it drains.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      restartPolicy: OnFailure
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Running}]
- at: 9s # the kubelet may be ending the pod, until its status shows the exit
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 10s
  shown: true
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 11s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}]
- at: 40s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-1", state: {terminated: {exitCode: 0}}}
- at: 41s
  pod:
    status:
      phase: Succeeded
  sandboxes:
  - {id: sandbox, containers: [{id: work-0, state: Exited}, {id: proxy-1, state: Exited, standIn: true}]}

--- # decisions
|
  at 0s:
    nothing
  at 9s:
    wake at 54s
  at 10s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 9s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 11s:
    wake at 16s
  at 40s:
    wake at 45s
  at 41s:
    nothing
