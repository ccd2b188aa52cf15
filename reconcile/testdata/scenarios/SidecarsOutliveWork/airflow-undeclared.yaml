# A result that Airflow does not come for is reported late, and left alone.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/main: work}
    spec:
      containers: [{name: work}, {name: airflow-xcom-sidecar}]
  containers: [{id: work-0, state: Exited}, {id: airflow-xcom-sidecar-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 150s

--- # decisions
|
  at 0s:
    suspect SidecarsOutliveWork/ResultNotCollected, due at 2m30s
    wake at 2m30s
  at 2m30s:
    STUCK SidecarsOutliveWork/ResultNotCollected [airflow-xcom-sidecar]: The task is finished (work exited with code 0), but airflow-xcom-sidecar still waits for Airflow to collect its result. podmedic does not end that container, because the result would be lost. Check that Airflow still follows the task. To have such pods ended in good time, annotate them with podmedic.io/sidecars: airflow-xcom-sidecar in place of podmedic.io/main, and with podmedic.io/linger: 10m.
    event SidecarsOutliveWork
    write Stuck=True (SidecarsOutliveWork)
    write Findings=True (ResultNotCollected)
