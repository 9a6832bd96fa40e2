import type { ApiMigration } from "./api-migration.ts";

const GROUP = "rbac.authorization.k8s.io";

/** The subjects of v1alpha1 had an `apiVersion` where later ones have an `apiGroup`. */
export function migrateBinding(migration: ApiMigration): void {
  if (migration.to.version === "v1alpha1") return;
  for (const subject of migration.resource.at("subjects").items()) {
    const version = subject.at("apiVersion");
    if (!migration.has(version) && migration.from.version !== "v1alpha1") continue;
    const [kind, name, group] = [subject.at("kind"), subject.at("name"), subject.at("apiGroup")];
    if (migration.has(version) && !group.exists && (kind.string === "User" || kind.string === "Group")) {
      migration.change(
        version,
        "turn the apiVersion of subjects into apiGroup",
        version.set(GROUP),
        version.rename("apiGroup"),
      );
    } else {
      migration.remove(version, "remove the apiVersion of subjects");
    }
    // Only the alpha read the user * as everyone.
    if (migration.from.version === "v1alpha1" && kind.string === "User" && name.string === "*") {
      migration.change(
        name,
        "replace the user * with the group system:authenticated",
        kind.set("Group"),
        name.set("system:authenticated"),
      );
    }
  }
}
