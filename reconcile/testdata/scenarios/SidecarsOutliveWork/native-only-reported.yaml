# With the mode Report, a native sidecar that the kubelet does not stop is named.
- at: 0s
  pod:
    spec:
      initContainers: [{name: proxy, restartPolicy: Always}]
      containers: [{name: work}]
    status:
      initContainerStatuses: [{name: proxy, containerID: "c://proxy-0", started: true, state: {running: {}}}]
  containers: [{id: proxy-0, state: Running}, {id: work-0, state: Exited}]
  shown: true
  policy: {rules: {SidecarsOutliveWork: {mode: Report}}}
- at: 45s

--- # decisions
|
  at 0s:
    wake at 40s
  at 45s:
    STUCK SidecarsOutliveWork/SidecarNotStopped [proxy]: The work is finished (work exited with code 0), but the kubelet has not stopped sidecar proxy within the grace period of 30 s. podmedic is not acting, because this rule's mode is Report. To stop it by hand, run this on the node: crictl stop --timeout 30 proxy-0
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarNotStopped)
    wake at 50s
