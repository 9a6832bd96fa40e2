import type { Value } from "../../plugin/index.ts";
import { ACTION, FRAGMENT, isFragment, unmask } from "../../template/masks.ts";
import { childOf, isList, isMap } from "../values.ts";

/** Equality of values, in which a template's statements may have been indented anew. */
export function meansTheSame(left: Value | undefined, right: Value | undefined): boolean {
  if (left === right || Object.is(left, right)) return true;
  const [a, b] = [folded(left), folded(right)];
  if (typeof a === "string" && typeof b === "string") return a.search(ACTION) >= 0 && unindented(a) === unindented(b);
  if (isList(a) && isList(b)) return a.length === b.length && a.every((item, index) => meansTheSame(item, b[index]));
  if (!isMap(a) || !isMap(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  const hasTwin = (key: string) => others.some((other) => isFragment(other) && unindented(other) === unindented(key));
  return (
    keys.length === others.length &&
    keys.every((key) => (isFragment(key) ? hasTwin(key) : meansTheSame(a[key], childOf(b, key))))
  );
}

/** A collection that only statements write cannot be told from a value that they write. */
function folded(value: Value | undefined): Value | undefined {
  const members = isMap(value) ? Object.keys(value) : isList(value) ? value : [];
  return members.length > 0 && members.every(isFragment) ? FRAGMENT + members.join("") : value;
}

function unindented(text: string): string {
  return unmask(text).replace(/(?<=indent[\s(]+)\d+|\s+/g, "");
}
