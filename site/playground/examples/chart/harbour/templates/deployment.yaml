apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "harbour.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "harbour.labels" . | nindent 8 }}
    spec:
      containers:
        - name: web
          image: {{ include "harbour.image" . }}
          ports:
            - containerPort: {{ .Values.port }}
          {{- with .Values.env }}
          env:
            {{- range $name, $value := . }}
            - name: {{ $name }}
              value: {{ $value | quote }}
            {{- end }}
          {{- end }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
