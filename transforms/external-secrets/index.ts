import { defineTransform, type Field } from "../../src/plugin/index.ts";
import { isOpaque, PackMigration } from "../shared/pack-migration.ts";
import { page } from "./page.ts";
import { migrateStore } from "./store.ts";
import { migrateTemplate } from "./template.ts";

const CURRENT = "external-secrets.io/v1";
const ALPHA = "external-secrets.io/v1alpha1";

const CAUSES = new Map([
  [ALPHA, "was removed in External Secrets 0.16"],
  ["external-secrets.io/v1beta1", "is not served since External Secrets 0.17"],
]);

// PushSecret, ClusterPushSecret and the generators have only v1alpha1.
const KINDS = new Map<string, (migration: PackMigration) => void>([
  ["ExternalSecret", (migration) => migrateSecret(migration, ["spec"])],
  ["ClusterExternalSecret", (migration) => migrateSecret(migration, ["spec", "externalSecretSpec"])],
  ["SecretStore", migrateStore],
  ["ClusterSecretStore", migrateStore],
]);

export default defineTransform({
  name: "external-secrets",
  description: "Move the External Secrets Operator's secrets and stores to external-secrets.io/v1.",
  page,
  resource(resource, context) {
    const { apiVersion = "", kind = "" } = resource;
    const cause = CAUSES.get(apiVersion);
    const migrate = (cause || apiVersion === CURRENT) && KINDS.get(kind);
    if (!migrate) return;
    const migration = new PackMigration(resource, context, cause ? { to: CURRENT, cause, refused: true } : undefined);
    migrate(migration);
    migration.report();
  },
});

function migrateSecret(migration: PackMigration, path: readonly string[]): void {
  const { resource } = migration;
  const spec = resource.at(...path);
  const isAlpha = resource.apiVersion === ALPHA;
  for (const source of isAlpha ? migration.members(spec.at("dataFrom")) : spec.at("dataFrom").items()) {
    if (isAlpha && (isOpaque(source) || source.fragments().length > 0)) migration.unseen(source);
    nestUnderExtract(migration, source);
  }

  const template = spec.at("target", "template");
  const own = template.at("engineVersion");
  const engine = own.exists ? own : resource.built.at(...path, "target", "template", "engineVersion");
  if (isOpaque(engine) && migration.version) {
    migration.risk(own, "a placeholder supplies engineVersion, which must now be v2");
  } else if (engine.string === "v1" || (isAlpha && engine.string === undefined && migration.has(template))) {
    // v1alpha1 is the only version whose default engine was v1.
    migrateTemplate(migration, template);
  }
}

function nestUnderExtract(migration: PackMigration, source: Field): void {
  for (const field of source.entries()) {
    const key = String(field.key);
    if (["key", "property", "version", "conversionStrategy"].includes(key)) migration.move(field, ["extract", key]);
  }
}
