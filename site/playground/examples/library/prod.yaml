global:
  pullSecrets:
    - name: registry-login
