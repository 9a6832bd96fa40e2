apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: reported
---
apiVersion: rbac.authorization.k8s.io/v1beta1 # manifix-ignore
kind: Role
metadata:
  name: by-line
---
# manifix-ignore removed-api, unknown-field
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: by-document
colour: green
---
apiVersion: settings.k8s.io/v1alpha1
kind: PodPreset
metadata:
  name: open
---
apiVersion: cert-manager.io/v1beta1
kind: Issuer
metadata:
  name: own
spec:
  selfSigned: {}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: limits
data:
  # manifix-ignore invalid-value
  silenced: 1
  reported: 2
