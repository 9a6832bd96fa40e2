// The fields of a VirtualService that Istio replaced without changing the version.
import { type Context, type Field, isWrittenOut, Migration, type Resource } from "../../src/plugin/index.ts";

/** Each with its place under `headers`. */
const HEADER_FIELDS = [
  ["appendHeaders", "request", "add"],
  ["appendRequestHeaders", "request", "add"],
  ["appendResponseHeaders", "response", "add"],
  ["removeRequestHeaders", "request", "remove"],
  ["removeResponseHeaders", "response", "remove"],
] as const;

export function migrateRoutes(resource: Resource, context: Context): Migration {
  const migration = new Migration(resource, context, {
    cause: "This VirtualService has fields that Istio has replaced.",
    check: "old-field",
  });
  for (const route of resource.at("spec", "http").items()) {
    for (const owner of [route, ...route.at("route").items()]) moveHeaders(migration, owner);
    for (const fault of ["abort", "delay"]) movePercent(migration, route.at("fault", fault));
    const upgrade = spelt(route, "websocketUpgrade");
    if (upgrade.exists)
      migration.change(upgrade, `remove ${upgrade.key}, since upgrades are now automatic`, upgrade.remove());
  }
  migration.risk("Istio may have been ignoring the old fields, and the new ones take effect.");
  return migration;
}

/** Early releases also read a field by its name in the protocol buffer: `append_headers`. */
function spelt(map: Field, key: string): Field {
  const snake = map.at(key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
  return snake.exists && !map.at(key).exists ? snake : map.at(key);
}

function moveHeaders(migration: Migration, owner: Field): void {
  const step = "move the header changes under headers";
  const filled = new Map<string, Field>();
  for (const [key, direction, action] of HEADER_FIELDS) {
    const field = spelt(owner, key);
    if (!field.exists) continue;
    const destination = owner.at("headers", direction, action);
    const earlier =
      filled.get(direction + action) ?? (destination.isMap || destination.isList ? destination : undefined);
    if (!earlier) {
      migration.moveTo(field, destination, { step });
    } else if (
      field.isMap &&
      earlier.isMap &&
      field.fragments().length === 0 &&
      field.entries().every(({ key }) => !earlier.at(String(key)).exists)
    ) {
      const moves = field.entries().map((header) => header.moveTo(destination.at(String(header.key))));
      migration.change(field, step, ...moves, field.remove());
    } else if (earlier.isList && field.isList && isWrittenOut(field) && isWrittenOut(earlier)) {
      const moves = field.items().map((name, index) => name.moveTo(destination.at(earlier.items().length + index)));
      migration.change(field, step, ...moves, field.remove());
    } else {
      migration.block(`Merge ${field.key} into headers.${direction}.${action}.`, field);
    }
    filled.set(direction + action, field);
  }
}

function movePercent(migration: Migration, fault: Field): void {
  const percent = fault.at("percent");
  // `percentage` outranked `percent`.
  if (fault.at("percentage").exists) migration.remove(percent, "remove the deprecated percent");
  else
    migration.moveTo(percent, fault.at("percentage", "value"), {
      step: "replace the deprecated percent with percentage.value",
    });
}
