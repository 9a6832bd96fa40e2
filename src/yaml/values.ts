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
  if (typeof value !== "object" || value === null) return undefined;
  const child: unknown = (value as ValueMap)[key];
  if (child === undefined || typeof child === "string") return child;
  // Only a function, a prototype or a list's length can be inherited, and asking for each key would double the cost.
  const isInherited = typeof child === "function" || (key === "__proto__" && !Object.hasOwn(value, key));
  return isInherited || (key === "length" && isList(value)) ? undefined : (child as Value);
}

export function get(root: Value | undefined, ...path: Path): Value | undefined {
  let value = root;
  for (let index = 0; index < path.length && value !== undefined; index++)
    value = childOf(value, path[index] as string | number);
  return value;
}

/** Plain assignment would take `__proto__` for the prototype. */
export function define<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__")
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
}

/** A spread would give each copy a hidden class of its own, once a key is added to it. */
export function copyOf(map: ValueMap): Record<string, Value> {
  const copy: Record<string, Value> = {};
  for (const key in map) define(copy, key, map[key] as Value);
  return copy;
}

/** Such as `spec.rules[0].http`. */
export function spellPath(path: Path): string {
  return path.map((step, index) => (typeof step === "number" ? `[${step}]` : index === 0 ? step : `.${step}`)).join("");
}

export function stringAt(root: Value | undefined, ...path: Path): string | undefined {
  const value = get(root, ...path);
  return typeof value === "string" ? value : undefined;
}

export function listAt(root: Value | undefined, ...path: Path): readonly Value[] {
  const value = get(root, ...path);
  return isList(value) ? value : [];
}

export function mapAt(root: Value | undefined, ...path: Path): ValueMap {
  const value = get(root, ...path);
  return isMap(value) ? value : {};
}

/** A copy with `value` at `path`, sharing the rest. Undefined removes a map's key; missing parents become maps. */
export function put(root: Value | undefined, path: Path, value: Value | undefined): Value {
  const key = path[0];
  const rest = path.slice(1);
  if (key === undefined) return value ?? null;
  const child = rest.length > 0 ? put(get(root, key), rest, value) : value;
  if (isList(root)) return root.map((item, index) => (index === Number(key) ? (child ?? null) : item));
  if (child !== undefined) {
    const copy = copyOf(mapAt(root));
    define(copy, String(key), child);
    return copy;
  }
  return Object.fromEntries(Object.entries(mapAt(root)).filter(([other]) => other !== String(key)));
}

/** The first place where two values differ, or undefined when they are equal. */
export function difference(left: Value | undefined, right: Value | undefined): Path | undefined {
  if (left === right) return undefined;
  const alike = (isMap(left) && isMap(right)) || (isList(left) && isList(right));
  if (!alike) return [];
  for (const key of new Set([...Object.keys(left), ...Object.keys(right)])) {
    const rest = difference(get(left, key), get(right, key));
    if (rest) return [isList(left) ? Number(key) : key, ...rest];
  }
  return undefined;
}

export function equal(left: Value | undefined, right: Value | undefined): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object" || !left || !right) return Object.is(left, right);
  if (isList(left) || isList(right)) {
    if (!isList(left) || !isList(right) || left.length !== right.length) return false;
    for (let index = 0; index < left.length; index++) if (!equal(left[index], right[index])) return false;
    return true;
  }
  let spare = 0;
  for (const key in left) {
    if (!equal(left[key], childOf(right, key))) return false;
    spare++;
  }
  for (const _ in right) spare--;
  return spare === 0;
}

export function sharedLength(left: Path, right: Path): number {
  const index = left.findIndex((key, at) => at >= right.length || String(key) !== String(right[at]));
  return index < 0 ? left.length : index;
}

/** How many steps two paths share at their start, and how many more at their end. */
export function sharedEnds(left: Path, right: Path): { head: number; tail: number } {
  const head = sharedLength(left, right);
  return { head, tail: sharedLength(left.slice(head).reverse(), right.slice(head).reverse()) };
}

export function startsWith(path: Path, prefix: Path): boolean {
  return sharedLength(prefix, path) === prefix.length;
}
