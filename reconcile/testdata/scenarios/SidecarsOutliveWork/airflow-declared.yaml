# Ending Airflow's sidecar loses the task's result. That is warned of, unless the pod sets its own linger.
- at: 0s
  pod:
    metadata:
      annotations: {podmedic.io/sidecars: airflow-xcom-sidecar}
    spec:
      containers: [{name: work}, {name: airflow-xcom-sidecar}]
  containers: [{id: work-0, state: Exited}, {id: airflow-xcom-sidecar-0, state: Running}]
  shown: true
  defaultLinger: true
- at: 10s
- at: 1m
  pod: {metadata: {annotations: {podmedic.io/linger: 1m}}}

--- # decisions
|
  at 0s:
    wake at 10s
  at 10s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 10s
    REMEDY SidecarsOutliveWork: stand_in [airflow-xcom-sidecar airflow-xcom-sidecar-0]
      Ending sidecar airflow-xcom-sidecar so that the pod can finish. The work is finished (work exited with code 0), but sidecar airflow-xcom-sidecar keeps the pod from ending.
    event ResultMayBeLost: Container airflow-xcom-sidecar is declared a sidecar, so podmedic ends it soon after the work. But it keeps the work's result, which is lost if it has not been collected by then. Give it time with the annotation podmedic.io/linger: 10m, or do not declare it.
    write WorkCompleted=True (MainContainersFinished): The work is finished: work exited with code 0.
  at 1m0s:
    suspect SidecarsOutliveWork/SidecarStillRunning, due at 1m0s
    REMEDY SidecarsOutliveWork: stand_in [airflow-xcom-sidecar airflow-xcom-sidecar-0]
      Ending sidecar airflow-xcom-sidecar so that the pod can finish. The work is finished (work exited with code 0), but sidecar airflow-xcom-sidecar keeps the pod from ending.
