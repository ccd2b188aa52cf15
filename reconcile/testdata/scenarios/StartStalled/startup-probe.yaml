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
    STUCK StartStalled/StartupProbeOverdue [proxy]: The startup probe of sidecar proxy has used up its 600 s, but the kubelet has neither restarted that sidecar nor started the next container. The kubelet gives no reason. podmedic does not evict the pod, because no controller is known to re-create it. Check that the kubelet is running. Then delete the pod, or first read the kubelet's log on the node: journalctl -u kubelet --grep pod
    event StartStalled
    write Stuck=True (StartStalled)
    write Findings=True (StartupProbeOverdue)
    read Events
    wake at 13m30s
