import type { Field } from "../../src/plugin/index.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isEmpty } from "./fields.ts";

const STEP = "replace the fields that events.k8s.io/v1 refuses";

export function migrateEvent(migration: ApiMigration): void {
  const { resource, to } = migration;
  if (to.apiVersion !== "events.k8s.io/v1") return;
  migration.moveTo(resource.at("involvedObject"), resource.at("regarding"), {
    step: "rename involvedObject to regarding",
  });
  migration.moveTo(resource.at("message"), resource.at("note"), { step: "rename message to note" });
  migration.remove(resource.at("series", "state"));

  // Each old field has its name in the core group, and its name in the beta.
  const old = (core: string, beta: string) => (resource.at(core).exists ? resource.at(core) : resource.at(beta));
  const first = old("firstTimestamp", "deprecatedFirstTimestamp");
  const last = old("lastTimestamp", "deprecatedLastTimestamp");
  const count = old("count", "deprecatedCount");
  const source = old("source", "deprecatedSource");
  const supplied = new Set<Field["key"]>();
  const carry = (field: Field, destination: Field) => {
    if (isEmpty(field) || !isEmpty(destination)) return;
    supplied.add(destination.key);
    migration.change(field, STEP, destination.set(withMicroseconds(field)));
  };
  carry(first, resource.at("eventTime"));
  carry(source.at("component"), resource.at("reportingController"));
  carry(source.at("host"), resource.at("reportingInstance"));
  // A series starts with the second occurrence.
  if ((count.number ?? 0) > 1 && !isEmpty(last)) {
    carry(count, resource.at("series", "count"));
    carry(last, resource.at("series", "lastObservedTime"));
  }
  for (const field of [first, last, count, source]) {
    if (isEmpty(field) || field.number === 0) continue;
    migration.remove(field, STEP, ["component", "host"]);
    migration.risk("Whatever reads the old timestamps, count or source will find them empty.");
  }

  if (migration.repairing || resource.partial) return;
  const required = ["eventTime", "type", "action", "reason", "reportingController", "reportingInstance"];
  const missing = required.filter((key) => isEmpty(resource.at(key)) && !supplied.has(key));
  if (missing.length > 0) migration.block(`Add ${inWords(missing)}, which events.k8s.io/v1 requires.`);
  const type = resource.at("type");
  if (type.string && type.string !== "Normal" && type.string !== "Warning")
    migration.block("Set type to Normal or Warning.", type);
}

/** The new time fields take exactly six decimals. Other values pass through. */
function withMicroseconds({ string, value = null }: Field) {
  return (
    string?.replace(
      /(?<=^[\d-]+T[\d:]{8})(?:\.(\d+))?/,
      (_, decimals = "") => `.${decimals.padEnd(6, "0").slice(0, 6)}`,
    ) ?? value
  );
}
