apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    {{- include "harbour.labels" . | nindent 4 }}
  ports:
    - port: 80
      targetPort: {{ .Values.port }}
