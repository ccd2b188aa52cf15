# The kubelet kills a container whose image was changed, even under Never.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work, image: "app:2"}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited, images: ["docker.io/library/app:1"]}, {id: proxy-0, state: Running}]
- at: 1s # the same image, by its short name, needs no look at the Events
  shown: true
  pod:
    spec:
      containers: [{name: work, image: "app:1"}, {name: proxy}]

--- # decisions
|
  at 0s:
    wake at 45s
  at 1s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 1s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
