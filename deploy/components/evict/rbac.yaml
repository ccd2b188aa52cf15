apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmedic-evict
  labels:
    app.kubernetes.io/name: podmedic
rules:
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmedic-evict
  labels:
    app.kubernetes.io/name: podmedic
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podmedic-evict
subjects:
  - kind: ServiceAccount
    name: podmedic
    namespace: podmedic
