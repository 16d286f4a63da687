apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service.yaml
  - monitor.yaml
labels:
  - pairs:
      app.kubernetes.io/instance: tides
