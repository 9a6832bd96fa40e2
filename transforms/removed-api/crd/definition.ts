import type { Field } from "../../../src/plugin/index.ts";
import { isEmpty } from "../fields.ts";
import type { Migration } from "../migration.ts";
import { migrateVersions } from "./versions.ts";

const APPROVAL = "api-approved.kubernetes.io";
const PROTECTED_GROUP = /(^|\.)(k8s|kubernetes)\.io$/;

export function migrateDefinition(migration: Migration): void {
  if (migration.to.version !== "v1") return;
  const { resource } = migration;
  const spec = resource.at("spec");
  migration.doubtIfOpaque(spec, "write the fields of apiextensions.k8s.io/v1");
  // Kubebuilder keeps patches that no kustomization names until they are needed.
  const isPatch = resource.partial || !(spec.at("group").exists || spec.at("names").exists);

  if (!isPatch) {
    addScope(migration, spec.at("scope"));
    addApproval(migration, spec.at("group"));
  }
  migrateVersions(migration, isPatch);
  migrateConversion(migration, spec.at("conversion"));
  const preserve = spec.at("preserveUnknownFields");
  if (preserve.boolean === true) migration.drop(preserve);
}

function addScope(migration: Migration, scope: Field): void {
  if (!isEmpty(migration.built(scope))) return;
  migration.change(scope, "add scope Namespaced", scope.set("Namespaced", { after: "group" }));
}

function addApproval(migration: Migration, group: Field): void {
  if (!PROTECTED_GROUP.test(group.string ?? "")) return;
  const approval = migration.resource.at("metadata", "annotations", APPROVAL);
  const built = migration.built(approval);
  if (built.state === "unknown" || /^unapproved|^\w+:\/\/./.test(built.string ?? "")) return;
  const value = `unapproved, ${built.string || "predates the approval process"}`;
  migration.change(approval, `add the annotation ${APPROVAL}`, approval.set(value));
  migration.warn(
    group,
    `this group belongs to Kubernetes, so v1 requires ${APPROVAL}: if the API was approved, put the link in place of "unapproved"`,
  );
}

function migrateConversion(migration: Migration, conversion: Field): void {
  const step = "move the conversion settings under conversion.webhook";
  const [client, reviewVersions] = [conversion.at("webhookClientConfig"), conversion.at("conversionReviewVersions")];
  const destination = conversion.at("webhook", "conversionReviewVersions");
  migration.doubtIfOpaque(conversion, step);
  migration.move(client, conversion.at("webhook", "clientConfig"), step);
  if (!isEmpty(reviewVersions)) {
    migration.move(reviewVersions, destination, step);
    return;
  }
  migration.drop(reviewVersions, step);
  const wasImplied = conversion.at("strategy").string === "Webhook" && migration.has(client);
  if (wasImplied && isEmpty(destination) && isEmpty(migration.built(reviewVersions))) {
    migration.change(conversion, "keep conversionReviewVersions v1beta1", destination.set(["v1beta1"]));
  }
}
