import type { Field } from "../../src/plugin/index.ts";
import type { PackMigration } from "../shared/pack-migration.ts";
import { translateRule } from "./rule.ts";

export function migrateRoutes(migration: PackMigration): void {
  for (const route of migration.members(migration.spec.at("routes"))) {
    const match = route.at("match");
    // A route that states its syntax means the same in Traefik 3.
    if (route.at("syntax").exists || !migration.has(match) || typeof match.value !== "string") continue;
    const replacements = translateRule(match.value, migration.version !== undefined);
    if (replacements?.length === 0) continue;

    const priority = route.at("priority");
    // With a placeholder in it, neither the rule's length nor what a pattern must escape is known.
    if (!replacements || match.string === undefined || priority.state === "unknown") {
      const syntax = route.at("syntax").set("v2", { after: "match" });
      migration.change(match, "a rule that cannot be translated exactly is marked syntax: v2", syntax);
      continue;
    }
    migration.change(match, "rules take the v3 syntax", match.replace(replacements));
    if (!priority.number) keepPriority(migration, priority, match.string);
  }
}

/** Routes that overlap are tried longest rule first, so a rewritten rule could overtake another. */
function keepPriority(migration: PackMigration, priority: Field, rule: string): void {
  const length = new TextEncoder().encode(rule).length;
  migration.change(
    priority,
    "priority keeps the rank that the old rule's length gave",
    priority.set(length, { after: "match" }),
  );
}
