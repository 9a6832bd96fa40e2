export const OLD_ROLE = "apiVersion: rbac.authorization.k8s.io/v1beta1  # 旧\nkind: Role\nmetadata:\n  name: reader\n";
export const NEW_ROLE = OLD_ROLE.replace("v1beta1", "v1");
export const POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata:\n  name: open\n";
export const BROKEN = "apiVersion: v1\nkind: Pod\nmetadata:\n\tname: web\n";

export const OLD_INGRESS = `apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - host: shop.example
      http:
        paths:
          - path: /
            backend:
              serviceName: shop  # 商店
              servicePort: 80
`;

export const OLD_DEPLOYMENT = `apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: registry.example/web:1
`;

export const SCALER = `apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: /v1, kind: Deployment, name: web}
`;

/** The CRD of a kind in garden.example/v1. `spec` is the schema of an object's `spec`, less its type. */
export const definitionOf = (kind: string, spec: string) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ${kind.toLowerCase()}s.garden.example
spec:
  group: garden.example
  scope: Namespaced
  names: { kind: ${kind}, plural: ${kind.toLowerCase()}s }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              ${spec.replaceAll("\n", `\n${" ".repeat(14)}`)}
`;

export const OLD_DEFINITION = `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: pots.garden.example
spec:
  group: garden.example
  version: v1
  names: {kind: Pot, plural: pots}
`;
