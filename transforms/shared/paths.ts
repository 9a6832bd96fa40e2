import type { Field, Path, Schema } from "../../src/plugin/index.ts";

/** Such as `spec.rules[0].http`. */
export function pathOf(field: Field, root: Field): string {
  const steps = field.path.slice(root.path.length);
  return steps.map((step, i) => (typeof step === "number" ? `[${step}]` : i === 0 ? step : `.${step}`)).join("");
}

/** The last key on the way to a field, to name it in a message. */
export function labelOf(field: Field): string {
  if (typeof field.key === "string" || !field.parent) return String(field.key);
  return `an item of ${labelOf(field.parent)}`;
}

export function schemaAt(root: Schema | undefined, path: Path): Schema | undefined {
  let schema = root;
  for (const step of path)
    schema = typeof step === "number" ? schema?.items : (schema?.fields?.[step] ?? schema?.values);
  return schema;
}
