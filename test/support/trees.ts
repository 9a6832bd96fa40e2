// Charts and Kustomize trees. The unit tests check their text, and the cluster tests have the real tools build them.
import { OLD_DEFINITION, OLD_DEPLOYMENT, OLD_INGRESS } from "./manifests.ts";

const base = (manifest: string) => ({
  "base/kustomization.yaml": "resources:\n  - object.yaml\n",
  "base/object.yaml": manifest,
});
const overlay = (rest: string) => `resources:\n  - ../base\n${rest}`;
const TARGET = "target: {group: extensions, version: v1beta1, kind: Ingress, name: shop}";

/** In each, `prod` is what gets deployed. */
export const TREES = {
  "a JSON patch": {
    ...base(OLD_INGRESS),
    "prod/kustomization.yaml": overlay(`patchesJson6902:\n  - path: patch.yaml  # the route\n    ${TARGET}\n`),
    "prod/patch.yaml": `- op: replace
  path: /spec/rules/0/http/paths/0/backend/servicePort
  value: web
- op: add
  path: /spec/rules/0/http/paths/-
  value:
    path: /admin
    backend:
      serviceName: admin  # staff only
      servicePort: 81
`,
  },
  "inline patches": {
    ...base(OLD_INGRESS),
    "prod/kustomization.yaml": overlay(`patches:
  - patch: |-
      apiVersion: extensions/v1beta1
      kind: Ingress
      metadata:
        name: shop
      spec:
        backend:
          serviceName: fallback
          servicePort: 80
  - ${TARGET}
    patch: |-
      - op: replace
        path: /spec/rules/0/http/paths/0/backend/serviceName
        value: canary
`),
  },
  "a replacement": {
    ...base(OLD_INGRESS),
    "prod/kustomization.yaml": overlay(`replacements:
  - source: {kind: Ingress, version: v1beta1, fieldPath: spec.rules.0.http.paths.0.backend.serviceName}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.rules.0.host]
`),
  },
  "common labels and a merge patch": {
    // Without labels and a selector of its own, the base would need others than the overlay, which is an unsafe fix.
    ...base(
      OLD_DEPLOYMENT.replace("spec:\n", "  labels: {app: web}\nspec:\n  selector:\n    matchLabels: {app: web}\n"),
    ),
    "prod/kustomization.yaml": overlay("commonLabels: {stage: prod}\npatchesStrategicMerge: [patch.yaml]\n"),
    "prod/patch.yaml":
      "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  replicas: 3\n",
  },
  "a definition's columns": {
    ...base(`${OLD_DEFINITION}  additionalPrinterColumns:\n    - {name: Size, type: integer, JSONPath: .spec.size}\n`),
    "prod/kustomization.yaml": overlay(`patches:
  - target: {kind: CustomResourceDefinition, version: v1beta1}
    patch: '[{"op": "replace", "path": "/spec/additionalPrinterColumns/0/JSONPath", "value": ".spec.width"}]'
`),
  },
};

export const CHART = {
  "shop/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.2.3\n",
  "shop/values.yaml": "port: 80\nrbacVersion: v1beta1  # for old clusters\nhosts: [shop.example]\n",
  "shop/templates/_helpers.tpl": `{{- define "shop.ingressVersion" -}}
{{- if semverCompare "<1.14-0" .Capabilities.KubeVersion.GitVersion -}}
extensions/v1beta1
{{- else -}}
networking.k8s.io/v1beta1
{{- end -}}
{{- end -}}
`,
  "shop/templates/deployment.yaml": OLD_DEPLOYMENT.replace("app: web", "app: {{ .Release.Name }}\n        tier: web"),
  "shop/templates/role.yaml":
    "apiVersion: rbac.authorization.k8s.io/{{ .Values.rbacVersion }}\nkind: Role\nmetadata:\n  name: {{ .Release.Name }}\n",
  "shop/templates/ingress.yaml": `apiVersion: {{ include "shop.ingressVersion" . }}
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  rules:
  {{- range .Values.hosts }}
    - host: {{ . }}
      http:
        paths:
          - backend:
              serviceName: web
              servicePort: {{ $.Values.port }}
  {{- end }}
`,
};

export const TERRAFORM = `resource "kubectl_manifest" "shop" {
  yaml_body = <<-YAML
${OLD_INGRESS.replace("name: shop", "name: ${var.name}")
  .replace("path: /", () => "path: /$${literal}")
  .replace(/^(?=.)/gm, "    ")}  YAML
}

resource "kubernetes_manifest" "sweep" {
  manifest = {
    apiVersion = "batch/v1beta1"
    kind       = "CronJob"
  }
}
`;
