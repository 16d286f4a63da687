{{/* Each entry is a name. */}}
{{- define "kit.pullSecrets" -}}
imagePullSecrets:
{{- range .Values.global.pullSecrets }}
  - name: {{ toYaml . }}
{{- end }}
{{- end }}
