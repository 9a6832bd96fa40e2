import type { Field } from "../../src/plugin/index.ts";
import { inWords } from "./fields.ts";
import type { Migration } from "./migration.ts";

const STEP = "turn topology into nodeName and zone";
const HOMES = new Map([
  ["kubernetes.io/hostname", "nodeName"],
  ["topology.kubernetes.io/zone", "zone"],
]);

export function migrateEndpointSlice(migration: Migration): void {
  const { resource, from, to } = migration;
  if (from.version === "v1alpha1" && !migration.repairing) settleAddressType(migration);
  if (to.version !== "v1") return;
  for (const endpoint of migration.itemsOf(resource.at("endpoints"), STEP)) {
    if (migration.has(endpoint.at("topology"))) migrateTopology(migration, endpoint);
  }
}

function migrateTopology(migration: Migration, endpoint: Field): void {
  const topology = endpoint.at("topology");
  migration.doubtIfOpaque(topology, STEP);
  const lost: string[] = [];
  for (const entry of topology.entries()) {
    const home = HOMES.get(String(entry.key));
    if (home === undefined) lost.push(String(entry.key));
    else if (endpoint.at(home).state === "absent")
      migration.move(entry, endpoint.at(home), STEP, { before: "topology" });
  }
  migration.drop(topology, STEP);
  if (lost.length > 0)
    migration.warn(topology, `v1 has no place for ${inWords(lost)}: read the labels of the node instead`);
}

/** The alpha had one type, IP, for both families, and it was the default. */
function settleAddressType(migration: Migration): void {
  const { resource } = migration;
  const type = resource.at("addressType");
  if (type.string !== "IP" && (type.state !== "absent" || resource.partial)) return;
  const addresses = resource
    .at("endpoints")
    .items()
    .flatMap((endpoint) => endpoint.at("addresses").items());
  const families = new Set(addresses.map(({ string }) => string && (string.includes(":") ? "IPv6" : "IPv4")));
  const [family = "IPv4"] = families;
  if (families.size > 1 || families.has(undefined)) {
    migration.block(type, "set addressType to IPv4 or IPv6, with one slice for each");
  } else {
    migration.change(type, `set addressType ${family}`, type.set(family));
  }
}
