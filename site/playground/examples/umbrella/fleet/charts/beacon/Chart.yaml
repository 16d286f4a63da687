apiVersion: v2
name: beacon
version: 3.1.0
