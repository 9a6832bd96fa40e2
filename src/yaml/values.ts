// Plain values, as a document gives them. They are never changed in place, since aliases share them.
import type { Path, Value } from "../plugin/index.ts";

export type ValueMap = { readonly [key: string]: Value };

export function isMap(value: Value | undefined): value is ValueMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function childOf(value: Value | undefined, key: string | number): Value | undefined {
  if (typeof value !== "object" || value === null || (key === "length" && isList(value))) return undefined;
  return Object.hasOwn(value, key) ? (value as ValueMap)[key] : undefined;
}

export function get(root: Value | undefined, ...path: Path): Value | undefined {
  return path.reduce(childOf, root);
}

/** Plain assignment would take `__proto__` for the prototype. */
export function define<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__") Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
}

/** Such as `spec.rules[0].http`. */
export function spellPath(path: Path): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index === 0 ? step : `.${step}`)).join("");
}
