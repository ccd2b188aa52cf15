# The kubelet runs no hook before its pull is over, and no Event need tell of the pull.
- at: 0s
  pod:
    metadata: {deletionTimestamp: "2026-01-01T00:00:30Z", deletionGracePeriodSeconds: 30}
    spec:
      restartPolicy: Always
      containers: [{name: proxy, lifecycle: {preStop: {}}}, {name: work, image: large, imagePullPolicy: IfNotPresent}]
  containers: [{id: proxy-0, state: Running}]
  shown: true
  lookups: {events: {}}
- at: 45s
- at: 5m # the pull has failed, and the Event of the termination is ahead of the status
  lookups: {events: {items: [{reason: Killing, container: proxy, message: Stopping container proxy, lastSeen: "2026-01-01T00:04:59Z"}]}}
- at: 9m59s # or it has ended, and the runtime is ahead of the status
  lookups: {events: {}}
  containers: [{id: proxy-0, state: Running}, {id: work-0, state: Running, images: [large]}]
- at: 10m
  containers: [{id: proxy-0, state: Running}, {id: work-0, state: Running, images: [large]}]
  shown: true
- at: 10m39s

--- # decisions
|
  at 0s:
    wake at 5s
  at 45s:
    STUCK GraceExpired: The pod's grace period of 30 s is over, and proxy still runs. podmedic leaves it to the kubelet, which may be pulling an image, and runs the preStop hooks only after that. By hand, on the node: crictl stop --timeout 30 proxy-0
    event GraceExpired
    write Stuck=True (GraceExpired)
    read Events
    wake at 1m15s
  at 5m0s:
    STUCK GraceExpired: The pod's grace period of 30 s is over, and proxy still runs. podmedic leaves it to the kubelet, which may be pulling an image, and runs the preStop hooks only after that. By hand, on the node: crictl stop --timeout 30 proxy-0
    read Lease
    read Events
    wake at 5m7s
  at 9m59s:
    write Stuck=False (NoRuleHolds)
    wake at 10m4s
  at 10m0s:
    wake at 10m5s
  at 10m39s:
    suspect GraceExpired, due at 10m40s
    read Lease
    wake at 10m40s
