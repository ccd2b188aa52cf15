# The fleet's configuration. The name has no hash suffix, because agents reload it live.
apiVersion: v1
kind: ConfigMap
metadata:
  name: podmedic
  namespace: podmedic
  labels:
    app.kubernetes.io/name: podmedic
data:
  config.yaml: |
    apiVersion: podmedic.io/v1alpha1
    kind: AgentConfiguration
    dryRun: false
