// What keeps a fix from being safe, or from being made at all, whatever its transform says.
import type { Schema } from "../plugin/index.ts";
import { hasMask } from "../template/masks.ts";
import { get, spellPath } from "../yaml/values.ts";
import { type Fix, newVersion } from "./fixes.ts";
import type { Report } from "./reports.ts";
import type { Restriction } from "./types.ts";

const SOPS = "an edit would break this file's SOPS checksum: decrypt it, fix it and encrypt it again";
const NONCHARACTER = "the value holds a Unicode noncharacter from U+FDD0 to U+FDEF: encode it";

/** `unsafe` says why no fix is safe in this document. */
export function limitOf({ reports, lead: report }: Fix, unsafe: string | undefined): Restriction | undefined {
  const { resource, edits, check } = report;
  const { substitutes } = check.transform;
  if (get(resource.value, "sops", "mac") !== undefined) return { to: "none", reason: SOPS };
  const { variables } = resource.reading.around.settings;
  const mayHoldMask = substitutes && [...(variables?.values() ?? [])].some(hasMask);
  if (mayHoldMask && hasMask(JSON.stringify(edits.map((edit) => ({ ...edit, path: [] }))))) {
    Object.assign(report, { severity: "error" });
    return { to: "none", reason: NONCHARACTER };
  }
  const restrict = resource.facts.restrict ?? resource.reading.around.source.config?.restrict;
  const limit = substitutes ? undefined : restrict?.(edits, check.id);
  const reason = unsafe ?? (resource.reading.hasPlaceholders ? reports.map(unseenBy).find(Boolean) : undefined);
  return limit ?? (reason ? { to: "unsafe", reason } : undefined);
}

/**
 * A move to another version is not safe if its transform went through a collection that a template adds to, without
 * asking about that, unless the collection has the same shape in both versions.
 */
function unseenBy(report: Report): string | undefined {
  const { resource, unseen, fix } = report;
  const version = unseen && fix === "safe" ? newVersion(report) : undefined;
  if (!unseen || version === undefined) return undefined;
  const root = resource.reading.around.settings.cluster.schema(version, resource.kind ?? "");
  const doubtful = unseen.find((path) => {
    const after = path.reduce(
      (outer, key) => (typeof key === "number" ? outer?.items : (outer?.fields?.[key] ?? outer?.values)),
      root,
    );
    return path[0] !== "metadata" && !(after && isAlike(resource.at(...path).schema, after, new Set()));
  });
  return (
    doubtful &&
    `a placeholder supplies ${spellPath(doubtful) || "fields of the object"}: check that it suits ${version}`
  );
}

/** A schema may hold itself, as that of a CRD does. */
function isAlike(before: Schema | undefined, after: Schema | undefined, seen: Set<Schema>): boolean {
  if (!before || before === after || seen.has(before)) return true;
  seen.add(before);
  return (
    before.type === after?.type &&
    isAlike(before.items, after.items, seen) &&
    isAlike(before.values, after.values, seen) &&
    Object.entries(before.fields ?? {}).every(([key, field]) => isAlike(field, after.fields?.[key], seen))
  );
}
