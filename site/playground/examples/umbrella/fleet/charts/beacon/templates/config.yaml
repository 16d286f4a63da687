apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-beacon
data:
  LOG_LEVEL: {{ .Values.logLevel | quote }}
  {{- if .Values.tracing.enabled }}
  SAMPLE_RATE: {{ .Values.tracing.sampleRate | quote }}
  {{- end }}
  beacon.yaml: |
    {{- toYaml .Values.beacon | nindent 4 }}
