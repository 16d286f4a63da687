apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: harbour
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
  source:
    repoURL: https://git.example.com/shop.git
    targetRevision: main
    path: harbour
    helm:
      values: |
        replicas: 2
        ingress:
          enabled: true
          hosts: harbour.example.com
