# A sidecar may use its startup probe's whole budget, and then its grace period.
- at: 0s
  pod:
    spec:
      initContainers:
      - {name: proxy, restartPolicy: Always, startupProbe: {periodSeconds: 10, failureThreshold: 60}}
      containers: [{name: work}]
    status:
      phase: Pending
      initContainerStatuses:
      - {name: proxy, containerID: "c://proxy-0", state: {running: {}}}
  containers: [{id: proxy-0, state: Running}]
  lookups: {events: {}}
- at: 629s
- at: 750s

--- # decisions
|
  at 0s:
    wake at 12m30s
  at 10m29s:
    wake at 12m30s
  at 12m30s:
    STUCK StartStalled: The budget of 600 s for the startup probe of sidecar proxy is spent, but it has not been restarted, nor has the next container been started. The kubelet gives no reason. podmedic does not evict it, because no controller is known to re-create it. Check that the kubelet is running and see its log for this pod, or delete the pod.
    event StartStalled
    write Stuck=True (StartStalled)
    read Events
    wake at 13m30s
