import type { Edit, Field, SetOptions, Value } from "../../src/plugin/index.ts";
import { isValueMap } from "../shared/values.ts";
import { inWords } from "../shared/words.ts";
import type { ApiMigration } from "./api-migration.ts";
import { isHidden, sameValue } from "./fields.ts";

/** A default that the new version changed. */
export interface OldDefault {
  readonly field: Field;
  /** A map holds defaults for the fields inside it. */
  readonly value: Value;
  /** The new default, in the same shape. */
  readonly replacement: Value;
  /** Pods are rolled out and requests are served the same way under either default. */
  readonly harmless?: boolean;
  /** What the new default does instead. */
  readonly otherwise: string;
  readonly options?: SetOptions;
}

const COPIES_VALUE = /^(?:toYaml\s+([$.][\w.]*)|([$.][\w.]*)\s*\|\s*toYaml)\s*\|\s*n?indent\s+\d+$/;

const SHORTER_DIFF =
  "Old defaults such as revisionHistoryLimit were written out, so that nothing changes. For a smaller diff, --defaults rollout leaves out those that do not affect how pods are replaced.";

/**
 * Writes out the old defaults that the object relied on or, with `defaults: new`, says what will change. `live` is the
 * map that holds these fields in the cluster, whose values then take the place of the old defaults.
 */
export function keepOldDefaults(
  migration: ApiMigration,
  defaults: readonly OldDefault[],
  live: Field | undefined,
): void {
  if (migration.repairing || migration.resource.partial) return;
  const choice = migration.context.options.defaults;
  const kept: OldDefault[] = [];
  for (const old of defaults) {
    const { field, otherwise, options, harmless } = old;
    if (harmless && choice === "rollout") continue;
    const inCluster = live?.at(String(field.key));
    const value = inCluster?.state === "known" ? valueToKeep(old.value, old.replacement, inCluster) : old.value;
    if (value === undefined) continue;
    const isOld = sameValue(value, old.value);
    const hidden: Field[] = [];
    const edits = fillIn(migration, field, value, isOld ? options : withoutComment(options), hidden);
    if (edits.length === 0 && hidden.length === 0) continue;
    if (choice === "new") {
      migration.warn(field, `${migration.name(field)} takes the new default, so ${otherwise}.`);
      continue;
    }
    if (hidden.length > 0) {
      migration.risk(
        `A placeholder may supply ${migration.name(field)}. Unless it sets ${spell(value)}, ${otherwise}.`,
      );
    }
    if (edits.length === 0) continue;
    migration.edits.push(...edits);
    if (isOld) kept.push(old);
    else migration.note(`The fix writes ${field.key} ${spell(value)}, as the live object has it.`);
    if (isOld && harmless) migration.warn(field, SHORTER_DIFF, { severity: "note", once: true });
  }
  if (kept.length > 0) migration.note(describeKept(kept));
}

/** The live values of the fields in `old`, without those that the new default gives anyway. */
function valueToKeep(old: Value, replacement: Value | undefined, live: Field): Value | undefined {
  if (!isValueMap(old) || !isValueMap(replacement)) return sameValue(live.value, replacement) ? undefined : live.value;
  // Such as a strategy of another type, which has none of these fields.
  if (Object.keys(old).every((key) => !live.at(key).exists)) return live.value;
  const parts = Object.entries(old).flatMap(([key, part]) => {
    const value = valueToKeep(part, replacement[key], live.at(key));
    return value === undefined ? [] : [[key, value] as const];
  });
  return parts.length > 0 ? Object.fromEntries(parts) : undefined;
}

function withoutComment({ comment: _, ...options }: SetOptions = {}): SetOptions {
  return options;
}

function describeKept(kept: readonly OldDefault[]): string {
  const settings = kept.map(({ field, value }) => `${field.key} ${spell(value)}`).join("; ");
  return kept.length === 1
    ? `The fix writes the old default, ${settings}. Without it, ${kept[0]?.otherwise}.`
    : `The fix writes the old defaults, so that nothing behaves differently: ${settings}.`;
}

function fillIn(
  migration: ApiMigration,
  field: Field,
  value: Value,
  options: SetOptions | undefined,
  hidden: Field[],
): Edit[] {
  const built = migration.built(field);
  if (built.state === "absent") return [field.setDefault(value, options)];
  if (built.string === "") return [field.set(value)];

  const edits: Edit[] = [];
  const merging = built.opaque ? mergedWithType(field, value, migration.resource.source) : undefined;
  if (merging) {
    edits.push(field.set({ [migration.context.placeholder(merging)]: null }));
  } else if (!built.exists || (isValueMap(value) && !built.isMap && isHidden(built))) {
    hidden.push(field);
  } else if (isValueMap(value)) {
    const inner = options?.onlyIf === undefined ? undefined : { onlyIf: options.onlyIf };
    for (const [key, part] of Object.entries(value))
      edits.push(...fillIn(migration, field.at(key), part, inner, hidden));
  }
  if (field.conditional) edits.push(field.setDefault(value, options));
  return edits;
}

/**
 * For a strategy that a chart copies from its values: an action that adds the old `type` wherever they give none.
 * `merge` takes a zero for a missing value, so it is no use for the defaults that are numbers.
 */
function mergedWithType({ key, text, expression = "" }: Field, value: Value, template: string): string | undefined {
  const [, before, after] = COPIES_VALUE.exec(expression) ?? [];
  const source = before ?? after;
  if (!source || !isValueMap(value) || Object.keys(value).join() !== "type") return undefined;
  // An `if` between the key and the action may leave the strategy empty.
  const [, ...tails] = template.split(`${key}:`);
  if (!tails.every((tail) => tail.trimStart().startsWith(text as string))) return undefined;
  return `{{- toYaml (merge (dict) (${source} | default (dict)) (dict "type" ${JSON.stringify(value.type)})) | nindent 4 }}`;
}

function spell(value: Value): string {
  if (!isValueMap(value)) return String(value);
  const parts: string[] = [];
  for (const key in value) parts.push(isValueMap(value[key]) ? spell(value[key]) : `${key} ${value[key]}`);
  return inWords(parts);
}
