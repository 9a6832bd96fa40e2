import type { Field, Migration } from "../../src/plugin/index.ts";
import { translateRule } from "./matchers.ts";

export function migrateRoutes(migration: Migration): void {
  for (const route of migration.members(migration.resource.at("spec", "routes"))) {
    const match = route.at("match");
    // A route that states its syntax means the same in Traefik 3.
    if (route.at("syntax").exists || !migration.has(match) || typeof match.value !== "string") continue;
    const replacements = translateRule(match.value, migration.goal.to !== undefined);
    if (replacements?.length === 0) continue;

    const priority = route.at("priority");
    // With a placeholder in it, neither the rule's length nor what a pattern must escape is known.
    if (!replacements || match.string === undefined || priority.state === "unknown") {
      const syntax = route.at("syntax").set("v2", { after: "match" });
      migration.change(match, "set syntax to v2 where a rule has no exact translation", syntax);
      continue;
    }
    migration.change(match, "rewrite the rules in the v3 syntax", match.replace(replacements));
    if (!priority.number) keepPriority(migration, priority, match.string);
  }
}

/** Routes that overlap are tried longest rule first, so a rewritten rule could overtake another. */
function keepPriority(migration: Migration, priority: Field, rule: string): void {
  const length = new TextEncoder().encode(rule).length;
  migration.change(
    priority,
    "set priority so that the routes keep their order",
    priority.set(length, { after: "match" }),
  );
}
