{{/* Objects have fixed names, since a cluster has one release and a node has one agent. */}}
{{- define "podmedic.labels" -}}
app.kubernetes.io/name: podmedic
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "podmedic.image" -}}
{{- with .Values.image -}}
{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}

{{/* Takes the root and a list of rules. Not empty if the configuration sets one of them to Act. */}}
{{- define "podmedic.acts" -}}
{{- range $name, $rule := (.root.Values.config).rules }}
{{- if and (has $name $.rules) $rule (eq (lower (toString $rule.mode)) "act") }}true{{ end }}
{{- end }}
{{- end }}
