apiVersion: v2
name: cache
version: 2.0.0
dependencies:
  - name: kit
    version: 2.0.0
