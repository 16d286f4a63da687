apiVersion: v2
name: kit
type: library
version: 1.0.0
