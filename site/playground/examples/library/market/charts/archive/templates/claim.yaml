apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-archive
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 8Gi
