// Field specs: which are in force, and which fields of an object they name.
import type { Path, Value } from "../../../plugin/index.ts";
import { get, isList, isMap, put } from "../../../yaml/values.ts";
import type { ConfiguredSpec, FieldSpec, SpecSection } from "../model.ts";
import { defaultSpecs } from "./default-specs.ts";
import { tokensOf } from "./field-paths.ts";
import { isOfType, typeOf } from "./selectors.ts";

/** Kustomize takes a field spec for a duplicate when it would also select the type of an earlier one with its path. */
function isShadowed(spec: FieldSpec, by: FieldSpec): boolean {
  return by.path === spec.path && isOfType(spec, by);
}

/**
 * Kustomize's own and the configured ones. Each time it merges a list into another, it sorts the most specific first and
 * so drops the wider ones with their path. `merged` counts the configured ones that have been through that.
 */
export function specsIn(
  section: SpecSection,
  configured: readonly ConfiguredSpec[],
  merged = configured.length,
): readonly ConfiguredSpec[] {
  const own = configured.filter((spec) => spec.section === section);
  if (own.length === 0) return defaultSpecs(section);
  if (section === "nameReference") return [...defaultSpecs(section), ...own];
  const all = withMoreSpecs(defaultSpecs(section), own);
  const winners = configured.slice(0, merged).filter((spec) => all.includes(spec));
  // Webhook configurations sort after all other kinds, and after no kind.
  const sortsFirst = (other: FieldSpec, spec: FieldSpec) => spec.kind || !other.kind.endsWith("WebhookConfiguration");
  return all.filter(
    (spec) => !winners.some((other) => other !== spec && isShadowed(spec, other) && sortsFirst(other, spec)),
  );
}

export function withMoreSpecs<T extends FieldSpec>(specs: readonly T[], more: readonly T[]): readonly T[] {
  if (specs.length === 0) return more;
  const all = [...specs];
  for (const spec of more) if (!all.some((earlier) => isShadowed(spec, earlier))) all.push(spec);
  return all;
}

/** Changes each field that the specs name. A field that is to be created is passed as undefined. */
export function updateFields<T extends FieldSpec>(
  object: Value,
  specs: readonly T[],
  update: (field: Value | undefined, spec: T, path: Path) => Value | undefined,
): Value {
  const type = typeOf(object);
  let result = object;
  for (const spec of specs) {
    if (!isOfType(spec, type)) continue;
    for (const path of pathsOf(result, spec)) {
      const field = get(result, ...path) ?? undefined;
      const updated = update(field, spec, path);
      if (updated !== field) result = put(result, path, updated);
    }
  }
  return result;
}

function pathsOf(object: Value, { path, create }: FieldSpec): Path[] {
  const tokens = tokensOf(path, "/");
  const visit = (value: Value | undefined, at: Path, depth: number): Path[] => {
    const token = tokens[depth];
    if (token === undefined) return [at];
    if (isList(value)) return value.flatMap((item, index) => visit(item, [...at, index], depth));
    if (value !== undefined && !isMap(value)) return [];
    const key = token.replace(/\[\]$|\\/g, "");
    const child = get(value, key) ?? undefined;
    return child !== undefined || (create && !token.endsWith("[]")) ? visit(child, [...at, key], depth + 1) : [];
  };
  return tokens.length > 0 ? visit(object, [], 0) : [];
}
