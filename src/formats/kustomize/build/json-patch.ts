// RFC 6902 as Kustomize applies it: indexes may be negative, and `replace` also adds a missing key.
import type { Path, Value } from "../../../plugin/index.ts";
import { equal, get, isList, isMap, listAt, put, stringAt } from "../../../yaml/values.ts";

/** Undefined when an operation fails. */
export function applyJsonPatch(object: Value, patch: Value): Value | undefined {
  return listAt(patch).reduce<Value | undefined>(
    (state, operation) => state && applyOperation(state, operation),
    object,
  );
}

export function applyOperation(object: Value, operation: Value): Value | undefined {
  const op = stringAt(operation, "op");
  const path = pathOf(object, operation, "path");
  const value = get(operation, "value") ?? null;
  if (op === "test") return equal(get(object, ...path) ?? null, value) ? object : undefined;
  if (op === "add" || op === "replace" || op === "remove") return change(object, path, op, value);
  const from = pathOf(object, operation, "from");
  const taken = get(object, ...from);
  const rest = op === "move" ? change(object, from, "remove", null) : object;
  return taken === undefined || !rest ? undefined : change(rest, pathOf(rest, operation, "path"), "add", taken);
}

/** The place in `object` that one of an operation's pointers means, with list indexes as numbers. */
export function pathOf(object: Value, operation: Value, key: "path" | "from"): Path {
  const tokens = (stringAt(operation, key) ?? "").split("/").slice(1);
  const inserts = key === "path" && /^(add|move|copy)$/.test(stringAt(operation, "op") ?? "");
  const path: (string | number)[] = [];
  for (const token of tokens) {
    const parent = get(object, ...path);
    if (isList(parent)) {
      const index = token === "-" ? -1 : Number(token);
      const room = inserts && path.length === tokens.length - 1 ? 1 : 0;
      path.push(index < 0 ? parent.length + room + index : index);
    } else {
      path.push(token.replaceAll("~1", "/").replaceAll("~0", "~"));
    }
  }
  return path;
}

export function pointerTo(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function change(object: Value, path: Path, op: "add" | "replace" | "remove", value: Value): Value | undefined {
  const key = path.at(-1);
  if (key === undefined) return op === "remove" ? undefined : value;
  const parent = get(object, ...path.slice(0, -1));
  const exists = get(parent, key) !== undefined;
  if (isMap(parent))
    return op !== "remove" ? put(object, path, value) : exists ? put(object, path, undefined) : undefined;
  if (!isList(parent) || !(exists || (op === "add" && key === parent.length))) return undefined;
  const items = parent.toSpliced(Number(key), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
  return put(object, path.slice(0, -1), items);
}
