apiVersion: v1
kind: Namespace
metadata:
  name: podmedic
  labels:
    app.kubernetes.io/name: podmedic
    # The only Pod Security level that allows hostPath volumes.
    pod-security.kubernetes.io/enforce: privileged
