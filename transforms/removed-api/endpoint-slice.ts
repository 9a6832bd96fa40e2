import type { Field } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";

const STEP = "turn topology into nodeName and zone";
const HOMES = new Map([
  ["kubernetes.io/hostname", "nodeName"],
  ["topology.kubernetes.io/zone", "zone"],
]);

export function migrateEndpointSlice(migration: ApiMigration): void {
  const { resource, from, to } = migration;
  if (from.version === "v1alpha1" && !migration.repairing) settleAddressType(migration);
  if (to.version !== "v1") return;
  for (const endpoint of migration.itemsOf(resource.at("endpoints"))) {
    if (migration.has(endpoint.at("topology"))) migrateTopology(migration, endpoint);
  }
}

function migrateTopology(migration: ApiMigration, endpoint: Field): void {
  const topology = endpoint.at("topology");

  const lost: string[] = [];
  for (const entry of migration.members(topology)) {
    const home = HOMES.get(String(entry.key));
    if (home === undefined) lost.push(String(entry.key));
    else migration.moveTo(entry, endpoint.at(home), { step: STEP, before: "topology" });
  }
  migration.removeMap(topology, STEP);
  if (lost.length > 0)
    migration.warn(
      topology,
      `discovery.k8s.io/v1 has no field for ${inWords(lost)}. Whatever reads that must use the labels of the node.`,
    );
}

/** The alpha had one type, IP, for both families, and it was the default. */
function settleAddressType(migration: ApiMigration): void {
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
    migration.block("Set addressType to IPv4 or IPv6, with a separate EndpointSlice for each.", type);
  } else {
    migration.change(type, `set addressType to ${family}`, type.set(family));
  }
}
