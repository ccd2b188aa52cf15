# With the mode Report, a sidecar that has failed for good is named while the work still runs.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Running}, {id: proxy-0, state: Exited, exitCode: 3}]
  shown: true
  policy: {rules: {SidecarsOutliveWork: {mode: Report}}}
- at: 5s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/SidecarFailed, due at 0s
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork/SidecarFailed [proxy]: Sidecar proxy has failed (exit code 3), which would count against the pod whatever the work's result. podmedic is not acting, because this rule's mode is Report. For later pods, make it a native sidecar (an init container with restartPolicy: Always), which the kubelet restarts. To see why it failed, run: kubectl logs -n default pod -c proxy
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (SidecarFailed)
