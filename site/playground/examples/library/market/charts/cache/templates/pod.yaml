apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-cache
spec:
  {{- include "kit.pullSecrets" . | nindent 2 }}
  containers:
    - name: cache
      image: registry.example.com/cache:2.0
