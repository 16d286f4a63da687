# Try a mistake: write "replica", or "hosts: example.com".
replicas: 3

env:
  LOG_LEVEL: warn

resources:
  limits:
    memory: 256Mi

ingress:
  enabled: true
  hosts:
    - harbour.example.com
