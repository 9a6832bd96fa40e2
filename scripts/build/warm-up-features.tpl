apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  {{- if .Capabilities.APIVersions.Has "extensions/v1beta1" }}
  backend: {serviceName: web, servicePort: 80}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: &names
  name: settings
data:
  <<: *names
  greeting: >
    Hello
  escaped: "one\ttwo"
