import type { ApiMigration } from "./api-migration.ts";

const KEEP_ZERO = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";
const DEFAULT_SHARES = 30;

export function migratePriorityLevel(migration: ApiMigration): void {
  const { resource, to } = migration;
  if (to.version !== "v1" && to.version !== "v1beta3") return;
  const assured = resource.at("spec", "limited", "assuredConcurrencyShares");
  const nominal = resource.at("spec", "limited", "nominalConcurrencyShares");

  if (to.version === "v1") {
    const keepZero = resource.at("metadata", "annotations", KEEP_ZERO);
    const shares = assured.exists || migration.repairing ? assured : nominal;
    if (shares.number === 0 && !keepZero.exists) {
      migration.change(
        shares,
        `replace 0 shares with the ${DEFAULT_SHARES} that 0 used to mean`,
        shares.set(DEFAULT_SHARES),
      );
    }
    // v1 refuses the annotation, and keeps a 0 without it.
    migration.remove(keepZero, `remove the annotation ${KEEP_ZERO}`);
  }
  migration.moveTo(assured, nominal, { step: "rename assuredConcurrencyShares to nominalConcurrencyShares" });
}
