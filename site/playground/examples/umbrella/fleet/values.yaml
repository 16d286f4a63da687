# This file worked when the beacon chart was installed by itself.
logLevel: debug

beacon:
  workers: 4
  tracing: http://collector:4317

tracing:
  enabled: true
