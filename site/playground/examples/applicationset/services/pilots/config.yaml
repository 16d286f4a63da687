apiVersion: v1
kind: ConfigMap
metadata:
  name: pilots
data:
  channel: "14"
