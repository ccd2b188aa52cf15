# One container's exit can have the kubelet run the whole pod again.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: "proxy"}
    spec:
      containers: [{name: work}, {name: watcher, restartPolicy: Never, restartPolicyRules: [{action: RestartAllContainers, exitCodes: {operator: In, values: [88]}}]}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: watcher-0, state: Exited, exitCode: 88}, {id: proxy-0, state: Running}]
- at: 1s
  pod:
    status:
      conditions: [{type: AllContainersRestarting, status: "True"}]
  containers: [{id: work-0, state: Exited}, {id: watcher-0, state: Exited}, {id: proxy-0, state: Running}]

--- # decisions
|
  at 0s:
    nothing
  at 1s:
    suspect StatusStale/StartNotShown, due at 16s
    wake at 16s
