# WorkCompleted stays True while the sandbox stops, and follows the pod's generation.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: proxy, podmedic.io/linger: 1m}
      generation: 1
    spec:
      containers: [{name: work}, {name: proxy}]
  containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Running}]
  shown: true
- at: 5s
- at: 6s
  sandboxes: [{id: sandbox, containers: [{id: work-0, state: Exited}, {id: proxy-0, state: Exited}]}]
- at: 7s
  pod: {status: {phase: Succeeded}}
  shown: true
- at: 8s
  pod: {metadata: {generation: 2, finalizers: [example.com/hold], deletionTimestamp: "2026-01-01T00:00:08Z", deletionGracePeriodSeconds: 0}}
- at: 13s
- at: 14s

--- # decisions
|
  at 0s:
    wake at 5s
  at 5s:
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0. [generation 1]
    wake at 1m0s
  at 6s:
    wake at 51s
  at 7s:
    nothing
  at 8s:
    suspect DeletionBlocked/FinalizerNotRemoved, due at 38s
    wake at 13s
  at 13s:
    suspect DeletionBlocked/FinalizerNotRemoved, due at 38s
    write ContainersStopped=True (NothingRuns): No container runs in any sandbox of the pod. [generation 2]
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0. [generation 2]
    wake at 38s
  at 14s:
    suspect DeletionBlocked/FinalizerNotRemoved, due at 38s
    wake at 38s
