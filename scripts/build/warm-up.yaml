# The build runs the command on this, to have the code of a typical run compiled.
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: "registry.example/web:1"
          args:
            - |
              serve
          resources:
            limits: { memory: 1Gi }
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    serviceName: web
    servicePort: 80
