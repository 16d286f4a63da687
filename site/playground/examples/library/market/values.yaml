global:
  pullSecrets: []
