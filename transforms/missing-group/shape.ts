import type { Schema, Value } from "../../src/plugin/index.ts";

const HEADER = ["apiVersion", "kind", "metadata", "status"];

/** How many keys, down to `depth` levels, the schema declares and how many it does not. */
export function measureFit(object: Value | undefined, schema: Schema | undefined, depth: number) {
  const fit = { declared: 0, undeclared: 0 };
  const visit = (value: Value | undefined, here: Schema | undefined, level: number): void => {
    if (typeof value !== "object" || value === null || level >= depth) return;
    if (Array.isArray(value)) {
      for (const item of value) visit(item, here?.items, level);
      return;
    }
    if (!here?.fields) return;
    for (const [key, child] of Object.entries(value)) {
      if (level === 0 && HEADER.includes(key)) continue;
      const field = here.fields[key];
      // Nearly every custom kind has a `spec` too, so it is no evidence.
      if (!field) fit.undeclared++;
      else if (key !== "spec") fit.declared++;
      visit(child, field, level + 1);
    }
  };
  visit(object, schema, 0);
  return fit;
}
