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
  const present = HEADER_FIELDS.filter(([key]) => spelt(owner, key).exists);
  for (const [index, [key, direction, action]] of present.entries()) {
    const field = spelt(owner, key);
    const destination = owner.at("headers", direction, action);
    // All that the destination holds by now: its own members, and those of the old fields before this one.
    const earlier = present
      .slice(0, index)
      .filter((other) => other[1] === direction && other[2] === action)
      .map(([key]) => spelt(owner, key));
    if (destination.isMap || destination.isList) earlier.push(destination);
    const isNew = ({ key }: Field) => earlier.every((map) => !map.at(String(key)).exists);
    const all = [field, ...earlier];
    if (earlier.length === 0) {
      migration.moveTo(field, destination, { step });
    } else if (all.every(({ isMap }) => isMap) && field.fragments().length === 0 && field.entries().every(isNew)) {
      const moves = field.entries().map((header) => header.moveTo(destination.at(String(header.key))));
      migration.change(field, step, ...moves, field.remove());
    } else if (all.every((list) => list.isList && isWrittenOut(list))) {
      const length = earlier.flatMap((list) => list.items()).length;
      const moves = field.items().map((name, offset) => name.moveTo(destination.at(length + offset)));
      migration.change(field, step, ...moves, field.remove());
    } else {
      migration.block(`Merge ${field.key} into headers.${direction}.${action}.`, field);
    }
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
