apiVersion: v2
name: harbour
description: A web server behind a Service and an Ingress
version: 1.2.0
appVersion: "2.4.1"
