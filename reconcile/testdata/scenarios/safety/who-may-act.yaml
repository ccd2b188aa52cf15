# Each of these turns Act into Report, and the message says which.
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
  policy: {dryRun: true}
- at: 5s
- at: 6s
  policy: {scope: {namespaces: [batch]}}
- at: 7s
  policy: {scope: {selector: team=data}}
- at: 8s
  policy: {}
  node: {runtimeName: cri-o, runtimeMatches: true}
- at: 9s
  node: {runtimeName: containerd, runtimeMatches: true, agentPod: uid}
- at: 10s
  pod:
    metadata:
      annotations: {podmedic.io/ignore: " TRUE"}
  node: {runtimeName: containerd, runtimeMatches: true}
- at: 11s
  policy: {rules: {SidecarsOutliveWork: {mode: Disabled}}}

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork, due at 0s
    dry run SidecarsOutliveWork: stand_in [proxy proxy-0]
    wake at 5s
  at 5s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. Without dryRun, podmedic would place a stand-in for proxy. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    dry run SidecarsOutliveWork: stand_in [proxy proxy-0]
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 6s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because the pod is outside its scope. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    write Stuck=True (SidecarsOutliveWork)
  at 7s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because the pod is outside its scope. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
  at 8s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because this rule's mode is Report. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    write Stuck=True (SidecarsOutliveWork)
  at 9s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic never acts on its own pod. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    write Stuck=True (SidecarsOutliveWork)
  at 10s:
    STUCK SidecarsOutliveWork: The work is finished (work exited with code 0), but the pod is held up by sidecar proxy. podmedic is not acting, because the pod has podmedic.io/ignore. Make it a native sidecar (an init container with restartPolicy: Always), or have it exit when the work ends.
    write Stuck=True (SidecarsOutliveWork)
  at 11s:
    write Stuck=False (NoRuleHolds)
