apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmedic-delete
  labels:
    app.kubernetes.io/name: podmedic
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmedic-delete
  labels:
    app.kubernetes.io/name: podmedic
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podmedic-delete
subjects:
  - kind: ServiceAccount
    name: podmedic
    namespace: podmedic
