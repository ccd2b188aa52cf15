# An agent of 0.1.0 has cleared Stuck, and knew nothing of Findings.
- at: 0s
  pod:
    spec:
      containers: [{name: work}]
    status:
      conditions:
      - {type: podmedic.io/Stuck, status: "False", reason: NoRuleHolds, message: Nothing holds the pod up.}
      - {type: podmedic.io/Findings, status: "True", reason: StartNotShown, message: '[{"rule":"StatusStale","cause":"StartNotShown","message":"Old."}]'}
  containers: [{id: work-0, state: Running}]
  shown: true

--- # decisions
|
  at 0s:
    write Stuck=False (NoRuleHolds)
    write Findings=False (NoRuleHolds)
