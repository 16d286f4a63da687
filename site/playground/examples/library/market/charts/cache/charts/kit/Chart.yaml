apiVersion: v2
name: kit
type: library
version: 2.0.0
