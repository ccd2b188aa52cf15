# An empty second runtime, a sandbox that the kubelet did not make, and a static pod.
- at: 0s
  pod:
    metadata:
      deletionTimestamp: "2026-01-01T00:00:00Z"
      deletionGracePeriodSeconds: 0
    spec:
      containers: [{name: work}]
  sandboxes: []
  node: {runtimeName: containerd}
- at: 1h
  sandboxes:
  - {id: sandbox, ready: true, foreign: true, containers: [{id: work-0, state: Running}]}
  node: {runtimeName: containerd, runtimeMatches: true}
- at: 2h
  pod:
    metadata:
      annotations: {kubernetes.io/config.mirror: hash}
  sandboxes: []

--- # decisions
|
  at 0s:
    skipped: The container runtime shows none of this node's pods, so it may not be the one that the kubelet uses.
  at 1h0m0s:
    skipped: It has a sandbox that the kubelet did not make.
  at 2h0m0s:
    skipped: It is a static pod, which only the kubelet manages.
