apiVersion: v2
name: fleet
description: Wraps the beacon chart
version: 0.1.0
dependencies:
  - name: beacon
    version: 3.1.0
