import type { Field, Path, Schema } from "../../src/plugin/index.ts";

/** Such as `spec.rules[0].http`. */
export function pathOf(field: Field, root: Field): string {
  const steps = field.path.slice(root.path.length);
  return steps.map((step, i) => (typeof step === "number" ? `[${step}]` : i === 0 ? step : `.${step}`)).join("");
}

/** Keys that stand in so many places, or are such common words, that they do not tell which field is meant. */
const COMMON_KEY = /^(?:name|type|kind|key|values?|path|port|ip|host|url|start|default|scope|requests|limits|mode)$/;

interface Place {
  readonly key: string | number | undefined;
  readonly parent: Place | undefined;
}

/** The shortest end of a field's path that names it in a message: `image`, `containers[0]` or `metadata.name`. */
export function labelOf({ key, parent }: Place): string {
  if (!parent?.parent) return String(key);
  if (typeof key === "number") return `${labelOf(parent)}[${key}]`;
  return COMMON_KEY.test(String(key)) ? `${labelOf(parent)}.${key}` : String(key);
}

export function schemaAt(root: Schema | undefined, path: Path): Schema | undefined {
  let schema = root;
  for (const step of path)
    schema = typeof step === "number" ? schema?.items : (schema?.fields?.[step] ?? schema?.values);
  return schema;
}
