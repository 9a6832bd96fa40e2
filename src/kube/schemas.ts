// Reads the generated types, each only when something looks at its fields.
//
// A type is its fields, joined by commas. A field is `name:type`, followed by `@first-last` if only those minor
// releases have it. Its type is `[]type` (a list), `{}type` (a map), `=A|B` (an enum), a scalar's name or a type's id.
import type { Schema } from "../plugin/index.ts";
import { ROOTS, TYPES } from "./generated/schemas.ts";

/** Gives the schemas of one minor release. */
export function createSchemas(minor: number): (apiVersion: string, kind: string) => Schema | undefined {
  const memo = new Map<string, Schema>();

  function schemaOf(type: string): Schema {
    const schema = memo.get(type) ?? parse(type);
    memo.set(type, schema);
    return schema;
  }

  function parse(type: string): Schema {
    if (type.startsWith("[]")) return { type: "array", items: schemaOf(type.slice(2)) };
    if (type.startsWith("{}")) return { type: "object", values: schemaOf(type.slice(2)) };
    if (type.startsWith("=")) return { type: "string", enum: type.slice(1).split("|") };
    const declaration = TYPES[type];
    if (declaration === undefined) return { type: type as Schema["type"] };
    let fields: Record<string, Schema> | undefined;
    return {
      type: "object",
      name: type.slice(type.lastIndexOf(".") + 1),
      get fields() {
        fields ??= parseFields(declaration);
        return fields;
      },
    };
  }

  function parseFields(declaration: string): Record<string, Schema> {
    const fields: Record<string, Schema> = Object.create(null);
    for (const field of declaration.split(",")) {
      const [, name = "", type = "", first, last] = /^([^:]+):([^@]+)(?:@(\d*)-(\d*))?$/.exec(field) ?? [];
      if (minor >= Number(first || 0) && minor <= Number(last || Infinity)) fields[name] = schemaOf(type);
    }
    return fields;
  }

  return (apiVersion, kind) => {
    const root = ROOTS[`${apiVersion} ${kind}`];
    return root === undefined ? undefined : schemaOf(root);
  };
}
