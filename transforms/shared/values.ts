// Plain values. Looking at them is much cheaper than making a `Field`, so a check that runs for every object looks first.
import type { Value } from "../../src/plugin/index.ts";

export type ValueMap = { readonly [key: string]: Value };

const NO_ENTRIES: ValueMap = {};
const NO_ITEMS: readonly Value[] = [];

export function isValueMap(value: unknown): value is ValueMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function listOf(value: unknown): readonly Value[] {
  return Array.isArray(value) ? value : NO_ITEMS;
}

/** For reading keys that no object inherits, as in `mapOf(spec).replicas`. */
export function mapOf(value: unknown): ValueMap {
  return isValueMap(value) ? value : NO_ENTRIES;
}

export function annotationsOf(object: unknown): ValueMap {
  return mapOf(mapOf(mapOf(object).metadata).annotations);
}
