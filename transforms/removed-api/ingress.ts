import type { Field } from "../../src/plugin/index.ts";
import type { Migration } from "./migration.ts";

const BY_HAND = "write service.name, service.port and pathType as networking.k8s.io/v1 does";
const PLACEHOLDER = /\{\{.*?\}\}|\{%.*?%\}|\$\{.*?\}|\$\w+/g;

export function migrateIngress(migration: Migration): void {
  // networking.k8s.io/v1beta1, the step for targets before 1.19, kept the old fields.
  if (migration.to.version !== "v1") return;
  const spec = migration.resource.at("spec");
  migration.doubtIfOpaque(spec, BY_HAND);
  migrateBackend(migration, spec.at("defaultBackend"));
  migrateBackend(migration, spec.at("backend"));
  migration.move(spec.at("backend"), spec.at("defaultBackend"), "rename spec.backend to defaultBackend");

  for (const rule of migration.itemsOf(spec.at("rules"), BY_HAND)) {
    migration.doubtIfOpaque(rule.at("http"), BY_HAND);
    for (const path of migration.itemsOf(rule.at("http", "paths"), BY_HAND)) {
      migrateBackend(migration, path.at("backend"));
      addPathType(migration, path);
    }
  }
}

/** A patch gets it too: the rules of a patch replace those of its base whole. */
function addPathType(migration: Migration, path: Field): void {
  const pathType = path.at("pathType");
  if (!path.at("backend").exists || !migration.lacks(pathType)) return;
  const placement = path.at("path").exists && !path.at("path").conditional ? { after: "path" } : { after: "backend" };
  const value = "ImplementationSpecific";
  const edit = pathType.string === "" ? pathType.set(value) : pathType.setDefault(value, placement);
  migration.change(pathType, `add pathType ${value}`, edit);
}

function migrateBackend(migration: Migration, backend: Field): void {
  migration.doubtIfOpaque(backend, BY_HAND);
  const step = "turn serviceName and servicePort into service.name and service.port";
  migration.move(backend.at("serviceName"), backend.at("service", "name"), step);

  const port = backend.at("servicePort");
  if (!migration.has(port)) return;
  // No port may be named "80", so the number was meant.
  if (port.string !== undefined && /^\d+$/.test(port.string))
    migration.change(port, step, port.set(Number(port.string)));
  migration.move(port, backend.at("service", "port", portKey(migration, port)), step);
}

function portKey(migration: Migration, port: Field): string {
  if (port.state !== "unknown") return /^\d+$/.test(String(port.value)) ? "number" : "name";
  const { expression } = port;
  const literal = (port.text ?? "").replace(PLACEHOLDER, "");
  if (port.quoted || /[a-z]/i.test(literal) || /\|\s*s?quote$/.test(expression ?? "")) return "name";
  if (expression !== undefined) {
    if (/\|\s*int(64)?$|^int(64)?\s[^|]*$/.test(expression)) return "number";
    const value = expression.replace(/^template\b/, "include");
    return migration.context.placeholder(
      `{{ if regexMatch "^[0-9]+$" (toString (${value})) }}number{{ else }}name{{ end }}`,
    );
  }
  migration.doubt(
    "a placeholder supplies servicePort: it goes to port.number, and belongs in port.name if it is a name",
  );
  return "number";
}
