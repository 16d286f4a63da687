replicas: 1

image:
  repository: registry.example.com/harbour
  # The chart's appVersion, unless it is set.
  tag: ""

port: 8080
env: {}
resources: {}

ingress:
  enabled: false
  hosts: []
