import { defineTransform, type Field, Migration, Operator } from "../../src/plugin/index.ts";
import { outline } from "./outline.ts";
import { checks, page } from "./page.ts";
import { isPredecessor, reportPredecessor } from "./predecessor.ts";
import { rules } from "./rules.ts";
import { migrateStore } from "./store.ts";
import { migrateTemplate } from "./template.ts";

const CURRENT = "external-secrets.io/v1";
const ALPHA = "external-secrets.io/v1alpha1";

const CAUSES = new Map([
  [ALPHA, "was removed in External Secrets 0.16"],
  ["external-secrets.io/v1beta1", "has not been served since External Secrets 0.17"],
]);

// PushSecret, ClusterPushSecret and the generators have only v1alpha1.
const KINDS = new Map<string, (migration: Migration) => void>([
  ["ExternalSecret", (migration) => migrateSecret(migration, ["spec"])],
  ["ClusterExternalSecret", (migration) => migrateSecret(migration, ["spec", "externalSecretSpec"])],
  ["SecretStore", migrateStore],
  ["ClusterSecretStore", migrateStore],
]);

const operator = new Operator({
  name: "External Secrets",
  release: "2.9",
  reference: "https://external-secrets.io/latest/api/spec/",
  outline,
  rules,
});

export default defineTransform({
  name: "external-secrets",
  description: "Move the External Secrets Operator's secrets and stores to external-secrets.io/v1.",
  page,
  checks: { ...checks, ...operator.checks },
  gathers: ["CustomResourceDefinition"],
  concerns: (apiVersion, kind) => apiVersion.startsWith("external-secrets.io/") || isPredecessor(apiVersion, kind),
  isOld: ({ apiVersion = "", kind = "" }) =>
    isPredecessor(apiVersion, kind) || (CAUSES.has(apiVersion) && KINDS.has(kind)),
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    if (isPredecessor(apiVersion, kind)) {
      if (!operator.holdsBack(resource.at("apiVersion"), context, { apiVersion: CURRENT, kind }, resource))
        reportPredecessor(resource, context);
      return;
    }
    const cause = KINDS.has(kind) && CAUSES.get(apiVersion);
    const goal = cause
      ? { cause: `${apiVersion} ${cause}.`, to: CURRENT, check: "version" }
      : { cause: `This ${kind} has settings that External Secrets no longer takes.`, check: "old-field" };
    const migration = new Migration(resource, context, goal);
    KINDS.get(kind)?.(migration);
    operator.report(migration);
  },
});

function migrateSecret(migration: Migration, path: readonly string[]): void {
  const { resource } = migration;
  const spec = resource.at(...path);
  const isAlpha = resource.apiVersion === ALPHA;
  for (const source of isAlpha ? migration.members(spec.at("dataFrom")) : spec.at("dataFrom").items()) {
    if (isAlpha && (source.opaque || source.fragments().length > 0)) migration.unseen(source);
    nestUnderExtract(migration, source);
  }

  const template = spec.at("target", "template");
  const own = template.at("engineVersion");
  const engine = own.exists ? own : resource.built.at(...path, "target", "template", "engineVersion");
  if (engine.opaque && migration.goal.to) {
    migration.risk("A placeholder supplies engineVersion. Check that it gives v2.");
  } else if (engine.string === "v1" || (isAlpha && engine.string === undefined && migration.has(template))) {
    // v1alpha1 is the only version whose default engine was v1.
    migrateTemplate(migration, template);
  }
}

function nestUnderExtract(migration: Migration, source: Field): void {
  for (const field of source.entries()) {
    const key = String(field.key);
    if (["key", "property", "version", "conversionStrategy"].includes(key)) {
      migration.moveTo(field, source.at("extract", key), { step: "put each source of dataFrom under extract" });
    }
  }
}
