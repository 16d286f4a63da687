logLevel: info

# The program's own settings, which become its configuration file.
beacon:
  workers: 1
  tracing: ""

tracing:
  enabled: false
  sampleRate: 0.1
