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
  migration.members(spec);
  // Kubebuilder keeps patches that no kustomization names until they are needed.
  const isPatch = resource.partial || !(spec.at("group").exists || spec.at("names").exists);

  if (!isPatch) {
    addScope(migration, spec.at("scope"));
    addApproval(migration, spec.at("group"));
  }
  migrateVersions(migration, isPatch);
  migrateConversion(migration, spec.at("conversion"));
  stopPreserving(migration, spec.at("preserveUnknownFields"), isPatch);
}

/** A live definition keeps the old default of `true` unless told otherwise, and then refuses defaults in its schema. */
function stopPreserving(migration: ApiMigration, preserve: Field, isPatch: boolean): void {
  const step = "set preserveUnknownFields to false";
  if (preserve.boolean === true) {
    if (migration.has(preserve)) migration.change(preserve, step, preserve.set(false));
  } else if (!migration.repairing && preserve.exists && preserve.state === "unknown") {
    migration.risk("A placeholder supplies spec.preserveUnknownFields, so check that it is false.");
  } else if (!migration.repairing && !isPatch && migration.built(preserve).state === "absent") {
    migration.change(preserve, step, preserve.set(false, { after: "group" }));
  }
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
