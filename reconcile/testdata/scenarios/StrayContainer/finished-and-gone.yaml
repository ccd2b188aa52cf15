# A finished pod's sidecar keeps its own grace period, even if only the runtime remembers the pod.
- at: 0s
  pod:
    spec:
      terminationGracePeriodSeconds: 300
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}, {id: proxy-1, state: Exited, standIn: true}]
  gone: true
  policy: {rules: {StrayContainer: {mode: Act}}}
- at: 359s
- at: 360s

--- # decisions
|
  at 0s:
    wake at 5s
  at 5m59s:
    suspect StrayContainer/PodGone, due at 6m0s
    read Lease
    wake at 6m0s
  at 6m0s:
    suspect StrayContainer/PodGone, due at 6m0s
    REMEDY StrayContainer: stop [proxy proxy-0, grace 5m0s]
      Stopping container proxy with a grace period of 300 s. The API no longer has pod default/pod, but its container proxy still runs.
    read Lease
    wake at 6m7s
