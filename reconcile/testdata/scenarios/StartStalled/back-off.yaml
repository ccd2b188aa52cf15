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
    STUCK StartStalled: Container work exited with code 1 and should have been restarted, but its back-off is over and it has not been. The kubelet gives no reason. podmedic does not evict it, because no controller is known to re-create it. Check that the kubelet is running and see its log for this pod, or delete the pod.
    event StartStalled
    write Stuck=True (StartStalled)
    read Events
    wake at 8m0s
