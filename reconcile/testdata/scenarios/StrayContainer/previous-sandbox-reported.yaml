# By default, a container that runs on in a previous sandbox is only reported.
- at: 0s
  pod:
    spec:
      restartPolicy: Always
      containers: [{name: app}]
  sandboxes:
  - {id: new, attempt: 1, ready: true, containers: [{id: app-1, state: Running}]}
  - {id: old, containers: [{id: app-0, state: Running}]}
  shown: true
- at: 1m

--- # decisions
|
  at 0s:
    suspect StrayContainer/RunningInPreviousSandbox, due at 1m0s
    wake at 1m0s
  at 1m0s:
    STUCK StrayContainer/RunningInPreviousSandbox [app]: Container app still runs in a previous sandbox of the pod. podmedic is not acting, because this rule's mode is Report. To stop it by hand, run this on the node: crictl stop --timeout 30 app-0
    event StrayContainer
    write Stuck=True (StrayContainer)
    write Findings=True (RunningInPreviousSandbox)
