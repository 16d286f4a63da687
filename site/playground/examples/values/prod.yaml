replicas: 3

image:
  tag: 2.10

ingress:
  enable: true
  hosts:
    - harbour.example.com
