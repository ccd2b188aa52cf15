# A pod that is marked for disruption is left to the kubelet.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy}
    spec:
      containers: [{name: work}, {name: proxy}]
    status:
      conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
- at: 10s

--- # decisions
|
  at 0s:
    nothing
  at 10s:
    nothing
