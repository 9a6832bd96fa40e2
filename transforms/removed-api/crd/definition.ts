import type { Field } from "../../../src/plugin/index.ts";
import type { ApiMigration } from "../api-migration.ts";
import { isEmpty } from "../fields.ts";
import { migrateVersions } from "./versions.ts";

const APPROVAL = "api-approved.kubernetes.io";
const PROTECTED_GROUP = /(^|\.)(k8s|kubernetes)\.io$/;

export function migrateDefinition(migration: ApiMigration): void {
  if (migration.to.version !== "v1") return;
  const { resource } = migration;
  const spec = resource.at("spec");
  migration.riskIfHidden(spec, "the fields of apiextensions.k8s.io/v1");
  // Kubebuilder keeps patches that no kustomization names until they are needed.
  const isPatch = resource.partial || !(spec.at("group").exists || spec.at("names").exists);

  if (!isPatch) {
    addScope(migration, spec.at("scope"));
    addApproval(migration, spec.at("group"));
  }
  migrateVersions(migration, isPatch);
  migrateConversion(migration, spec.at("conversion"));
  const preserve = spec.at("preserveUnknownFields");
  if (preserve.boolean === true) migration.remove(preserve);
}

function addScope(migration: ApiMigration, scope: Field): void {
  if (!isEmpty(migration.built(scope))) return;
  migration.change(scope, "add scope Namespaced", scope.set("Namespaced", { after: "group" }));
}

function addApproval(migration: ApiMigration, group: Field): void {
  if (!PROTECTED_GROUP.test(group.string ?? "")) return;
  const approval = migration.resource.at("metadata", "annotations", APPROVAL);
  const built = migration.built(approval);
  if (built.state === "unknown" || /^unapproved|^\w+:\/\/./.test(built.string ?? "")) return;
  const value = `unapproved, ${built.string || "predates the approval process"}`;
  migration.change(approval, `add the annotation ${APPROVAL}`, approval.set(value));
  migration.warn(
    group,
    `This group belongs to Kubernetes, so v1 requires the annotation ${APPROVAL}. If the API was approved, replace "unapproved" with the link to its approval.`,
  );
}

function migrateConversion(migration: ApiMigration, conversion: Field): void {
  const step = "move the conversion settings under conversion.webhook";
  const [client, reviewVersions] = [conversion.at("webhookClientConfig"), conversion.at("conversionReviewVersions")];
  const destination = conversion.at("webhook", "conversionReviewVersions");

  migration.moveTo(client, conversion.at("webhook", "clientConfig"), { step });
  if (!isEmpty(reviewVersions)) {
    migration.moveTo(reviewVersions, destination, { step });
    return;
  }
  migration.remove(reviewVersions, step);
  const wasImplied = conversion.at("strategy").string === "Webhook" && migration.has(client);
  if (wasImplied && isEmpty(destination) && isEmpty(migration.built(reviewVersions))) {
    migration.change(conversion, "keep conversionReviewVersions v1beta1", destination.set(["v1beta1"]));
  }
}
