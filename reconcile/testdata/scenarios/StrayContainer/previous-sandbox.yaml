# While there is no new sandbox, the kubelet may be terminating the container.
- at: 0s
  pod:
    spec:
      restartPolicy: Always
      containers: [{name: work}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  sandboxes:
  - {id: old, containers: [{id: work-0, state: Running}]}
  policy: {rules: {StrayContainer: {mode: Act}}}
- at: 60s
- at: 61s
  pod:
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-1", state: {running: {}}}
  sandboxes:
  - {id: new, attempt: 1, ready: true, containers: [{id: work-1, state: Running}]}
  - {id: old, containers: [{id: work-0, state: Running}]}
- at: 121s

--- # decisions
|
  at 0s:
    wake at 5s
  at 1m0s:
    suspect StrayContainer/RunningInPreviousSandbox, due at 1m30s
    read Lease
    wake at 1m7s
  at 1m1s:
    suspect StrayContainer/RunningInPreviousSandbox, due at 2m1s
    wake at 1m6s
  at 2m1s:
    suspect StrayContainer/RunningInPreviousSandbox, due at 2m1s
    REMEDY StrayContainer: stop [work work-0, grace 30s]
      Stopping container work with a grace period of 30 s. Container work still runs in a previous sandbox of the pod.
    read Lease
    wake at 2m8s
