apiVersion: v2
name: market
version: 1.0.0
dependencies:
  - name: archive
    version: 5.0.0
  - name: cache
    version: 2.0.0
