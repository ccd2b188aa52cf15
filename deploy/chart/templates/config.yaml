apiVersion: v1
kind: ConfigMap
metadata:
  name: podmedic
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "podmedic.labels" . | nindent 4 }}
data:
  config.yaml: |
    apiVersion: podmedic.io/v1alpha1
    kind: AgentConfiguration
    {{- with omit (.Values.config | default dict) "apiVersion" "kind" }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
