apiVersion: v1
kind: ConfigMap
metadata:
  name: berths
data:
  count: "12"
