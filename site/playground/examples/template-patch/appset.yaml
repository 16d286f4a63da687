apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: berths
  namespace: argocd
spec:
  goTemplate: true
  generators:
    - list:
        elements:
          - quay: north
            syncPolicy:
              automated:
                prune: true
              syncOptions:
                - CreateNamespace=true
  template:
    metadata:
      name: "berths-{{ .quay }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/port.git
        targetRevision: main
        path: berths
      destination:
        server: https://kubernetes.default.svc
        namespace: "{{ .quay }}"
  templatePatch: |
    spec:
      syncPolicy:
        {{ .syncPolicy | toYaml }}
