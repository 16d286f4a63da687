apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: services
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - clusters:
              selector:
                matchExpressions:
                  - { key: env, operator: Exists }
          - git:
              repoURL: https://git.example.com/port.git
              revision: main
              directories:
                - path: services/*
  template:
    metadata:
      name: "{{ .path.basename }}-{{ .name }}"
      labels:
        env: "{{ .metadata.labels.env }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/port.git
        targetRevision: main
        path: "{{ .path.path }}"
      destination:
        server: "{{ .server }}"
        namespace: "{{ .path.basename }}"
