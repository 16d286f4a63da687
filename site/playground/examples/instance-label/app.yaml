apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tides-prod
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example.com/port.git
    targetRevision: main
    path: tides
  destination:
    server: https://kubernetes.default.svc
    namespace: tides
