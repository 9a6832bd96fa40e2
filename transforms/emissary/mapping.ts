import type { Field, Migration, Value } from "../../src/plugin/index.ts";
import { expandShorthand, wrapInList } from "./values.ts";

const BUILT_IN_LABELS = new Set(["destination_cluster", "remote_address", "source_cluster"]);

export function migrateMapping(migration: Migration): void {
  const spec = migration.resource.at("spec");
  migrateHostname(migration);
  migrateCors(migration, spec.at("cors"));
  for (const key of ["headers", "query_parameters"]) migratePresenceMatches(migration, key);
  for (const key of ["remove_request_headers", "remove_response_headers"]) wrapInList(migration, spec.at(key));
  for (const key of ["add_request_headers", "add_response_headers"]) {
    for (const header of migration.members(spec.at(key))) {
      expandShorthand(migration, header, `put each value of ${key} under the key value`, (value) => ({ value }));
    }
  }
  // By domain, then a list of groups, each of which maps its name to a list of labels.
  let labels = [spec.at("labels")];
  for (let depth = 0; depth < 4; depth++) labels = labels.flatMap((field) => migration.members(field));
  for (const label of labels) migrateLabel(migration, label);
}

/** A v2 Mapping with no host served every host. A v3alpha1 one serves none. */
function migrateHostname(migration: Migration): void {
  const { resource } = migration;
  const spec = resource.at("spec");
  const built = resource.built.at("spec");
  const host = spec.at("host");
  const hostname = spec.at("hostname");
  const regex = spec.at("host_regex");
  if (hostname.exists) {
    migration.risk("hostname was ignored before, and now takes effect.");
    return;
  }
  // `hostname` is a glob that overrides `host`, so a pattern stays where it is.
  if ([regex, built.at("host_regex")].some((flag) => flag.boolean || flag.opaque)) return;

  const step = "rename host to hostname";
  if (host.string === "" || (resource.partial && host.value === null)) {
    migration.change(host, step, host.set("*"), host.rename("hostname"));
  } else if (host.exists && host.value !== null) {
    migration.change(host, step, host.rename("hostname"));
    if (host.conditional) migration.change(host, 'set it to "*" otherwise', hostname.setDefault("*"));
  } else if (
    !resource.partial &&
    !built
      .at("headers")
      .entries()
      .some(({ key }) => String(key).toLowerCase() === ":authority")
  ) {
    migration.remove(host);
    migration.change(
      spec,
      'add hostname "*" so that it still serves every host',
      hostname.set("*", { before: "prefix" }),
    );
  }
}

function migrateCors(migration: Migration, cors: Field): void {
  const origins = cors.at("origins");
  // Origins were split at commas and matched exactly. The other three are joined with commas again.
  expandShorthand(migration, origins, "make origins a list", (text) => text.split(","));
  if (origins.opaque) migration.risk("Check that the placeholder in origins gives one origin, with no commas.");
  for (const key of ["methods", "headers", "exposed_headers"]) {
    expandShorthand(migration, cors.at(key), `make ${key} a list`, (text) =>
      text.split(",").map((part) => part.trim()),
    );
  }
}

/** `true` matched any value, and `false` was passed over. */
function migratePresenceMatches(migration: Migration, key: string): void {
  const matches = migration.resource.at("spec", key);
  const patterns = migration.resource.at("spec", `regex_${key}`);
  const all = migration.members(matches);
  const flags = all.filter((match) => match.boolean !== undefined);
  if (flags.length === 0) return;
  if (patterns.opaque || flags.some((flag) => migration.isPatched(flag))) {
    migration.block(
      `Values in ${key} can no longer be true or false. To match any value, put .* under ${patterns.key}.`,
      matches,
    );
    return;
  }
  for (const flag of flags) {
    const pattern = patterns.at(String(flag.key));
    if (!flag.boolean || pattern.exists) migration.remove(flag);
    else
      migration.change(flag, `replace true in ${key} with .* in ${patterns.key}`, flag.set(".*"), flag.moveTo(pattern));
  }
  if (flags.length === all.length && matches.fragments().length === 0) {
    migration.change(matches, `remove ${key}`, matches.remove());
  }
}

function migrateLabel(migration: Migration, label: Field): void {
  const step = "write the rate limit labels in their long form";
  const generic = label.at("generic_key");
  const [header, ...others] = label.entries();
  if (!label.isMap) {
    const long = (name: string): Value =>
      BUILT_IN_LABELS.has(name) ? { [name]: { key: name } } : { generic_key: { value: name } };
    expandShorthand(migration, label, step, long);
  } else if (generic.exists && !generic.isMap) {
    const key = label.at("v3Key");
    const long = { value: generic.value ?? "", ...(key.exists && { key: key.value ?? "" }) };
    migration.change(label, step, generic.set(long), ...(key.exists ? [key.remove()] : []));
  } else if (header?.at("header").exists && others.length === 0) {
    const key = header.at("key").set(String(header.key), { before: "header" });
    migration.change(label, step, key, header.at("header").rename("header_name"), header.rename("request_headers"));
  } else {
    migration.block("This rate limit label has no known form. Write it as a generic_key or as request_headers.", label);
  }
}
