apiVersion: v1
kind: Service
metadata:
  name: tides
spec:
  selector:
    app: tides
  ports:
    - name: metrics
      port: 9100
