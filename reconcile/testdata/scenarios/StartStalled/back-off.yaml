# A restart is overdue only beyond the longest back-off.
- at: 0s
  pod:
    spec:
      restartPolicy: Always
      containers: [{name: work, imagePullPolicy: IfNotPresent}]
    status:
      containerStatuses:
      - {name: work, state: {waiting: {reason: CrashLoopBackOff}}}
  containers: [{id: work-9, state: Exited, exitCode: 1}]
  lookups: {events: {}}
- at: 299s
- at: 7m

--- # decisions
|
  at 0s:
    wake at 7m0s
  at 4m59s:
    wake at 7m0s
  at 7m0s:
    STUCK StartStalled/ContainerNotRestarted [work]: Container work exited with code 1 and its back-off is over, so it should have been restarted by now. The kubelet gives no reason. podmedic does not evict the pod, because no controller is known to re-create it. Check that the kubelet is running. Then delete the pod, or first read the kubelet's log on the node: journalctl -u kubelet --grep pod
    event StartStalled
    write Stuck=True (StartStalled)
    write Findings=True (ContainerNotRestarted)
    read Events
    wake at 8m0s
