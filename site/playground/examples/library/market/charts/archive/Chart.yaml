apiVersion: v2
name: archive
version: 5.0.0
dependencies:
  - name: kit
    version: 1.0.0
