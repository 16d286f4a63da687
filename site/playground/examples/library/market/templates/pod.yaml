apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-market
spec:
  {{- with .Values.global.pullSecrets }}
  imagePullSecrets:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  containers:
    - name: market
      image: registry.example.com/market:1.0
