apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tides
spec:
  selector:
    matchLabels:
      app.kubernetes.io/instance: tides
  endpoints:
    - port: metrics
