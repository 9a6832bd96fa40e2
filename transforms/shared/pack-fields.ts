// What several packs ask of a field, mostly to check the rules of their CRDs.
import type { Field, Refuse } from "../../src/plugin/index.ts";
import { inWords } from "./words.ts";

const LONE_PLACEHOLDER = /^(\$\w+|\$\{.*\}|\{\{.*\}\})$/s;

/** A placeholder with no quotes or text around it, which may give a value of any type, or none. */
export function isUntyped(field: Field): boolean {
  return field.opaque && !field.quoted && LONE_PLACEHOLDER.test(field.text ?? "");
}

/** It has a value in every rendering of a template. */
export function isSet(field: Field): boolean {
  return field.exists && field.state !== "absent" && !field.conditional && !isUntyped(field);
}

/** It has a value in no rendering of a template. */
export function isAbsent(field: Field): boolean {
  return field.state === "absent";
}

export function atMostOne(map: Field, keys: readonly string[], refuse: Refuse): void {
  const [first, second] = keys.map((key) => map.at(key)).filter(isSet);
  if (first && second) refuse(second, `cannot be set beside ${first.key}`);
}

/** A map that is not written needs none of them. */
export function exactlyOne(map: Field, keys: readonly string[], refuse: Refuse): void {
  const fields = keys.map((key) => map.at(key));
  if (map.isMap && (fields.every(isAbsent) || fields.filter(isSet).length > 1)) {
    refuse(map, `must have exactly one of ${inWords(keys)}`);
  }
}
