import type { Field, Value } from "../../src/plugin/index.ts";
import { isOpaque, type PackMigration } from "../shared/pack-migration.ts";
import { expandShorthand, wrapInList } from "./values.ts";

const BUILT_IN_LABELS = new Set(["destination_cluster", "remote_address", "source_cluster"]);

export function migrateMapping(migration: PackMigration): void {
  const { spec } = migration;
  migrateHostname(migration);
  migrateCors(migration, spec.at("cors"));
  for (const key of ["headers", "query_parameters"]) migratePresenceMatches(migration, key);
  for (const key of ["remove_request_headers", "remove_response_headers"]) wrapInList(migration, spec.at(key));
  for (const key of ["add_request_headers", "add_response_headers"]) {
    for (const header of migration.members(spec.at(key))) {
      expandShorthand(migration, header, `each of ${key} has a value`, (value) => ({ value }));
    }
  }
  // By domain, then a list of groups, each of which maps its name to a list of labels.
  let labels = [spec.at("labels")];
  for (let depth = 0; depth < 4; depth++) labels = labels.flatMap((field) => migration.members(field));
  for (const label of labels) migrateLabel(migration, label);
}

/** A v2 Mapping with no host served every host. A v3alpha1 one serves none. */
function migrateHostname(migration: PackMigration): void {
  const { spec, resource } = migration;
  const built = resource.built.at("spec");
  const host = spec.at("host");
  const hostname = spec.at("hostname");
  const regex = spec.at("host_regex");
  if (hostname.exists) {
    migration.risk(hostname, "hostname takes effect, which v2 did not declare");
    return;
  }
  // `hostname` is a glob that overrides `host`, so a pattern stays where it is.
  if ([regex, built.at("host_regex")].some((flag) => flag.boolean || isOpaque(flag))) return;

  if (host.string === "") {
    migration.move(host, ["hostname"], host.set("*"));
  } else if (host.exists && host.value !== null) {
    migration.move(host, ["hostname"]);
    if (host.conditional) migration.change(host, 'hostname is otherwise "*"', hostname.setDefault("*"));
  } else if (resource.partial) {
    if (host.exists) migration.move(host, ["hostname"], host.set("*"));
  } else if (
    !built
      .at("headers")
      .entries()
      .some(({ key }) => String(key).toLowerCase() === ":authority")
  ) {
    if (migration.has(host)) migration.dropUnused(host);
    migration.change(spec, 'hostname "*" keeps it on every host', hostname.set("*", { before: "prefix" }));
  }
}

function migrateCors(migration: PackMigration, cors: Field): void {
  const origins = cors.at("origins");
  // Origins were split at commas and matched exactly. The other three are joined with commas again.
  expandShorthand(migration, origins, "origins is a list", (text) => text.split(","));
  if (isOpaque(origins)) migration.risk(origins, "the placeholder in origins must give one origin, with no commas");
  for (const key of ["methods", "headers", "exposed_headers"]) {
    expandShorthand(migration, cors.at(key), `${key} is a list`, (text) => text.split(",").map((part) => part.trim()));
  }
}

/** `true` matched any value, and `false` was passed over. */
function migratePresenceMatches(migration: PackMigration, key: string): void {
  const matches = migration.spec.at(key);
  const patterns = migration.spec.at(`regex_${key}`);
  const all = migration.members(matches);
  const flags = all.filter((match) => match.boolean !== undefined);
  if (flags.length === 0) return;
  if (isOpaque(patterns) || flags.some((flag) => migration.overlaid(flag))) {
    migration.block(matches, `${key} cannot be true or false; match any value with .* under ${patterns.key}`);
    return;
  }
  for (const flag of flags) {
    const pattern = patterns.at(String(flag.key));
    if (!flag.boolean || pattern.exists) migration.dropUnused(flag);
    else migration.change(flag, `true in ${key} becomes .* in ${patterns.key}`, flag.set(".*"), flag.moveTo(pattern));
  }
  if (flags.length === all.length && matches.fragments().length === 0) {
    migration.change(matches, `${key} goes`, matches.remove());
  }
}

function migrateLabel(migration: PackMigration, label: Field): void {
  const summary = "rate limit labels take their long form";
  const generic = label.at("generic_key");
  const [header, ...others] = label.entries();
  if (!label.isMap) {
    const long = (name: string): Value =>
      BUILT_IN_LABELS.has(name) ? { [name]: { key: name } } : { generic_key: { value: name } };
    expandShorthand(migration, label, summary, long);
  } else if (generic.exists && !generic.isMap) {
    const key = label.at("v3Key");
    const long = { value: generic.value ?? "", ...(key.exists && { key: key.value ?? "" }) };
    migration.change(label, summary, generic.set(long), ...(key.exists ? [key.remove()] : []));
  } else if (header?.at("header").exists && others.length === 0) {
    const key = header.at("key").set(String(header.key), { before: "header" });
    migration.change(label, summary, key, header.at("header").rename("header_name"), header.rename("request_headers"));
  } else {
    migration.block(label, "this is not a label of v2; write it as a generic_key or as request_headers");
  }
}
