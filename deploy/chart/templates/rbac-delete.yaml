{{- /* BEGIN GENERATED rules-that-delete: run make generate */}}
{{- $rules := list "DeletionBlocked" }}
{{- /* END GENERATED */}}
{{- if or .Values.extraRights.delete (include "podmedic.acts" (dict "root" . "rules" $rules)) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmedic-delete
  labels:
    {{- include "podmedic.labels" . | nindent 4 }}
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
    {{- include "podmedic.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podmedic-delete
subjects:
  - kind: ServiceAccount
    name: podmedic
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
