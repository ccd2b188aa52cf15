# A sidecar is the kubelet's through its pull, its postStart hook and its startup probe. The linger begins after that.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy, lifecycle: {postStart: {}}, startupProbe: {}}]
  containers: [{id: work-0, state: Exited}]
  shown: true
  defaultLinger: true
- at: 150s
- at: 151s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Created}]
- at: 152s
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
- at: 153s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {terminated: {exitCode: 0}}}
      - {name: proxy, containerID: "c://proxy-0", started: false, state: {running: {}}}
- at: 154s
  shown: true
- at: 164s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarStillStarting, due at 2m30s
    wake at 2m30s
  at 2m30s:
    STUCK SidecarsOutliveWork/SidecarStillStarting [proxy]: The work has ended (work exited with code 0), but the kubelet is still starting sidecar proxy. podmedic waits until the start has succeeded or failed. Look for a slow image pull, a postStart hook that hangs, or a startup probe that fails: kubectl describe pod -n default pod
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarStillStarting)
    wake at 2m35s
  at 2m31s:
    STUCK SidecarsOutliveWork/SidecarStillStarting [proxy]: The work has ended (work exited with code 0), but the kubelet is still starting sidecar proxy. podmedic waits until the start has succeeded or failed. Look for a slow image pull, a postStart hook that hangs, or a startup probe that fails: kubectl describe pod -n default pod
    wake at 2m35s
  at 2m32s:
    STUCK SidecarsOutliveWork/SidecarStillStarting [proxy]: The work has ended (work exited with code 0), but the kubelet is still starting sidecar proxy. podmedic waits until the start has succeeded or failed. Look for a slow image pull, a postStart hook that hangs, or a startup probe that fails: kubectl describe pod -n default pod
    wake at 2m35s
  at 2m33s:
    STUCK SidecarsOutliveWork/SidecarStillStarting [proxy]: The work has ended (work exited with code 0), but the kubelet is still starting sidecar proxy. podmedic waits until the start has succeeded or failed. Look for a slow image pull, a postStart hook that hangs, or a startup probe that fails: kubectl describe pod -n default pod
    wake at 2m35s
  at 2m34s:
    write Stuck=False (NoRuleHolds)
    write Findings=False (NoRuleHolds)
    wake at 2m44s
  at 2m44s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 2m44s
    REMEDY SidecarsOutliveWork: stand_in [proxy proxy-0]
      Ending sidecar proxy so that the pod can finish. The work is finished (work exited with code 0), but sidecar proxy keeps the pod from ending.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
