import type { Field } from "../../src/plugin/index.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isHidden } from "./fields.ts";

const PLACEHOLDER = /\{\{.*?\}\}|\{%.*?%\}|\$\{.*?\}|\$\w+/g;

export function migrateIngress(migration: ApiMigration): void {
  // networking.k8s.io/v1beta1, the step for targets before 1.19, kept the old fields.
  if (migration.to.version !== "v1") return;
  const spec = migration.resource.at("spec");

  migrateBackend(migration, spec.at("defaultBackend"));
  migrateBackend(migration, spec.at("backend"));
  migration.moveTo(spec.at("backend"), spec.at("defaultBackend"), { step: "rename spec.backend to defaultBackend" });

  for (const rule of migration.itemsOf(spec.at("rules"))) {
    for (const path of migration.itemsOf(rule.at("http", "paths"))) {
      migrateBackend(migration, path.at("backend"));
      addPathType(migration, path);
    }
  }
}

/** A patch gets it too: the rules of a patch replace those of its base whole. */
function addPathType(migration: ApiMigration, path: Field): void {
  const pathType = path.at("pathType");
  if (!path.at("backend").exists || !migration.lacks(pathType)) return;
  const placement = path.at("path").exists && !path.at("path").conditional ? { after: "path" } : { after: "backend" };
  const value = "ImplementationSpecific";
  const edit = pathType.string === "" ? pathType.set(value) : pathType.setDefault(value, placement);
  migration.change(pathType, `add pathType ${value}`, edit);
}

function migrateBackend(migration: ApiMigration, backend: Field): void {
  const step = "turn serviceName and servicePort into service.name and service.port";
  const [name, port, service] = [backend.at("serviceName"), backend.at("servicePort"), backend.at("service")];
  const hasOnlyThese = name.exists && port.exists && backend.entries().length === 2 && !isHidden(backend);
  if (hasOnlyThese && name.conditional !== port.conditional && !migration.repairing) {
    // The key `service` has to stand above the template's branches, so they move under it together.
    if (isNumberInQuotes(port)) migration.change(port, step, port.set(Number(port.string)));
    const moves = [
      backend.moveTo(service),
      service.at("serviceName").rename("name"),
      service.at("servicePort").moveTo(service.at("port", portKey(migration, port))),
    ];
    migration.change(name, step, ...moves);
    return;
  }
  migration.moveTo(name, service.at("name"), { step });

  if (!migration.has(port)) return;
  if (isNumberInQuotes(port)) migration.change(port, step, port.set(Number(port.string)));
  migration.moveTo(port, service.at("port", portKey(migration, port)), { step });
}

/** No port may be named "80", so the number was meant. */
function isNumberInQuotes({ string }: Field): boolean {
  return string !== undefined && /^\d+$/.test(string);
}

function portKey(migration: ApiMigration, port: Field): string {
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
  migration.risk(
    "A placeholder supplies servicePort. The fix moves it to port.number, so change that to port.name if it is a name.",
  );
  return "number";
}
