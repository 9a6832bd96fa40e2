// The inputs of the benchmark.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function deployment(index: number, apiVersion = "extensions/v1beta1"): string {
  return `apiVersion: ${apiVersion}
kind: Deployment
metadata:
  name: app-${index}  # generated
spec:
  replicas: 2
  selector:
    matchLabels: {app: app-${index}}
  template:
    metadata:
      labels:
        app: app-${index}
    spec:
      containers:
        - name: app
          image: registry.example/app:${index}
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 256Mi}
`;
}

/** Every other one needs migrating. */
export const manifest = (index: number) => deployment(index, index % 2 ? "apps/v1" : undefined);

const repeat = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index));

export const stream = (documents: number) => repeat(documents, manifest).join("---\n");

export function manyKeys(count: number): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: big\ndata:\n${repeat(count, (index) => `  key-${index}: ${index}\n`).join("")}`;
}

export function definition(lines: number): string {
  const property = (index: number) =>
    `        field${index}:\n          type: object\n          properties:\n            size: {type: integer}\n`;
  return `apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: beds.garden.example
spec:
  group: garden.example
  version: v1
  names: {kind: Bed, plural: beds}
  validation:
    openAPIV3Schema:
      properties:
${repeat(lines / 4, property).join("")}`;
}

export function textsIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(?:ya?ml|json)$/.test(name),
  );
  if (names.length === 0) throw new Error(`${folder} holds no manifests`);
  return names.sort().map((name) => readFileSync(join(folder, name), "utf8"));
}

export function writeRepository(folder: string, files: number, textOf: (index: number) => string): string {
  for (let index = 0; index < files; index++) {
    const parent = join(folder, String(Math.floor(index / 100)));
    const text = textOf(index);
    mkdirSync(parent, { recursive: true });
    writeFileSync(join(parent, `${index}.${text.startsWith("{") ? "json" : "yaml"}`), text);
  }
  return folder;
}

/** As `kubectl get -A -o yaml` prints it. */
export function list(items: number): string {
  const item = (index: number) => `- ${deployment(index).replace(/\n(?=.)/g, "\n  ")}`;
  return `apiVersion: v1\nitems:\n${repeat(items, item).join("")}kind: List\n`;
}

export const unknownKeys = (count: number) => deployment(1) + repeat(count, (index) => `  stray${index}: 1\n`).join("");

export const flowList = (items: number) => `${deployment(1)}extra: [${repeat(items, () => "1").join(",")}]\n`;

/** Each overlay has the one before it as its base. */
export function writeOverlays(folder: string, count: number): string {
  for (let index = 0; index < count; index++) {
    const own = join(folder, String(index));
    const base = index === 0 ? "web.yaml" : `../${index - 1}`;
    mkdirSync(own, { recursive: true });
    writeFileSync(join(own, "kustomization.yaml"), `resources: [${base}]\ncommonAnnotations:\n  step: "${index}"\n`);
    if (index === 0) writeFileSync(join(own, base), deployment(1));
  }
  return folder;
}
