{{- /* BEGIN GENERATED rules-that-evict: run make generate */}}
{{- $rules := list "InitSkipped" "StartStalled" "RolloutBlocked" }}
{{- /* END GENERATED */}}
{{- if or .Values.extraRights.evict (include "podmedic.acts" (dict "root" . "rules" $rules)) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmedic-evict
  labels:
    {{- include "podmedic.labels" . | nindent 4 }}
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
    {{- include "podmedic.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podmedic-evict
subjects:
  - kind: ServiceAccount
    name: podmedic
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
