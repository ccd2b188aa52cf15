# On CRI-O a stand-in takes from the pod's memory limit. One that does not fit is not promised, by a dry run or a single look either.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers:
      - {name: work, resources: {limits: {memory: 16Mi}}}
      - {name: proxy, resources: {limits: {memory: 64Mi}}}
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  node: {runtimeName: cri-o, runtimeMatches: true}
  shown: true
  lookups: {events: {}}
- at: 5s
- at: 6s
  policy: {dryRun: true}
- at: 7s
  singleLook: true
- at: 8s
  policy: {}
  pod:
    spec:
      containers: [{name: work, resources: {limits: {memory: 24Mi}}}]
    status:
      conditions: [{type: PodResizeInProgress, status: "True"}]
- at: 9s
  pod:
    status:
      conditions: [{type: PodResizeInProgress, status: "False"}]

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end sidecar proxy, because on this runtime that takes 24 MiB of the pod's memory limit, and the limits of the containers that still run leave only 16 MiB. In the pod's template, raise the limit. To finish this pod, let podmedic stop the sidecar, whose exit code then counts: kubectl annotate pod -n default pod --overwrite podmedic.io/sidecar-exit=Count
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 6s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end sidecar proxy, because on this runtime that takes 24 MiB of the pod's memory limit, and the limits of the containers that still run leave only 16 MiB. In the pod's template, raise the limit. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
  at 7s, in a single look:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end sidecar proxy, because on this runtime that takes 24 MiB of the pod's memory limit, and the limits of the containers that still run leave only 16 MiB. In the pod's template, raise the limit. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    read host
    wake at 22s
  at 8s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic cannot end sidecar proxy, because on this runtime that takes 24 MiB of the pod's memory limit, which is not known until the pod's resize is done or undone. To finish this pod, let podmedic stop the sidecar, whose exit code then counts: kubectl annotate pod -n default pod --overwrite podmedic.io/sidecar-exit=Count
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
  at 9s:
    STUCK SidecarsOutliveWork/SidecarStillRunning [proxy]: The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending. podmedic will now end sidecar proxy so that the pod can finish. For later pods, make it a native sidecar (an init container with restartPolicy: Always). If you stop a sidecar by hand, its exit code counts. To do so, run this on the node: crictl stop --timeout 30 proxy-0
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillRunning)
