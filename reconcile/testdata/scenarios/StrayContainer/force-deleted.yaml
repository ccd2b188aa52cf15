# The API no longer has the pod, whose grace period is therefore 0.
- at: 0s
  pod:
    spec:
      containers: [{name: work, lifecycle: {preStop: {}}}]
    status:
      containerStatuses:
      - {name: work, containerID: "c://work-0", state: {running: {}}}
  containers: [{id: work-0, state: Running}]
  gone: true
  policy: {rules: {StrayContainer: {mode: Act}}}
- at: 60s
- at: 61s
  policy: {}

--- # decisions
|
  at 0s:
    suspect StrayContainer/PodGone, due at 1m0s
    wake at 5s
  at 1m0s:
    suspect StrayContainer/PodGone, due at 1m0s
    REMEDY StrayContainer: stop [work work-0, grace 2s]
      Stopping container work with a grace period of 2 s. The API no longer has pod default/pod, but its container work still runs.
    read Lease
    wake at 1m7s
  at 1m1s:
    STUCK StrayContainer/PodGone [work]: The API no longer has pod default/pod, but its container work still runs. podmedic is not acting, because this rule's mode is Report. To stop it by hand, run this on the node: crictl stop --timeout 30 work-0
    event StrayContainer
