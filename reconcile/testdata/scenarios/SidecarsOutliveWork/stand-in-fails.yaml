# A stand-in that cannot be placed is reported after 5 s, with the way out, and tried again.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 1s
  history: {failures: {SidecarsOutliveWork: {cause: no such image, retryAt: "2026-01-01T00:00:08Z"}}}
- at: 5s
- at: 8s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 1s:
    suspect SidecarsOutliveWork, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic could not place a stand-in for proxy, and will try again: no such image. Where no stand-in can be placed, set podmedic.io/sidecar-exit: Count (with restartPolicy: Never), and podmedic stops the sidecar itself.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    wake at 8s
  at 8s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic could not place a stand-in for proxy, and will try again: no such image. Where no stand-in can be placed, set podmedic.io/sidecar-exit: Count (with restartPolicy: Never), and podmedic stops the sidecar itself.
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
