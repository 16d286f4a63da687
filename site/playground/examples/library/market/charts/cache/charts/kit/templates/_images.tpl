{{/* Since 2.0, an entry is a name or a map. */}}
{{- define "kit.pullSecrets" -}}
imagePullSecrets:
{{- range .Values.global.pullSecrets }}
  - name: {{ if kindIs "map" . }}{{ .name }}{{ else }}{{ . }}{{ end }}
{{- end }}
{{- end }}
