# Argo CD keeps each cluster in a Secret. Generators read only its name, server, labels and annotations.
apiVersion: v1
kind: Secret
metadata:
  name: staging
  labels:
    argocd.argoproj.io/secret-type: cluster
    env: staging
stringData:
  name: staging
  server: https://staging.example.com
---
apiVersion: v1
kind: Secret
metadata:
  name: production
  labels:
    argocd.argoproj.io/secret-type: cluster
    env: production
stringData:
  name: production
  server: https://production.example.com
