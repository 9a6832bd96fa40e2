// Reads the generated types, each only when something looks at its fields.
//
// A type is its fields, joined by commas. A field is `name:type`, or `name!:type` if it is required. `@first-last`
// follows if only those minor releases have it so: one that changed its type is listed once for each.
// Its type is `[]type` (a list), `{}type` (a map), `=A|B` (an enum), a scalar's type or format, or a type's id.
// A value of an enum is followed by `^first` if only that minor release and later ones have it.
import type { Api, Schema } from "../plugin/index.ts";
import { DECLARATIONS } from "./generated/schemas.ts";

type Members = Required<Pick<Schema, "fields" | "laterFields" | "required">>;

/** Where each line's declaration starts. Splitting them all would slow every start. */
let starts: Map<string, number> | undefined;

/** Type ids, and "apiVersion kind" for the type of a whole object. */
function declarationOf(name: string): string | undefined {
  if (!starts) {
    starts = new Map();
    for (let line = 0, tab = 0; line < DECLARATIONS.length; line = endOfLine(tab) + 1) {
      tab = DECLARATIONS.indexOf("\t", line);
      starts.set(DECLARATIONS.slice(line, tab), tab + 1);
    }
  }
  const start = starts.get(name);
  return start === undefined ? undefined : DECLARATIONS.slice(start, endOfLine(start));
}

function endOfLine(from: number): number {
  const end = DECLARATIONS.indexOf("\n", from);
  return end < 0 ? DECLARATIONS.length : end;
}

/** Gives the schemas of one minor release. */
export function createSchemas(minor: number): (api: Api) => Schema | undefined {
  const memo = new Map<string, Schema>();

  function schemaOf(type: string): Schema {
    const schema = memo.get(type) ?? parse(type);
    memo.set(type, schema);
    return schema;
  }

  function parse(type: string): Schema {
    if (type.startsWith("[]")) return { type: "array", items: schemaOf(type.slice(2)) };
    if (type.startsWith("{}")) return { type: "object", values: schemaOf(type.slice(2)) };
    if (type.startsWith("=")) return parseEnum(type.slice(1));
    if (type === "int32") return { type: "integer", format: type };
    if (type === "byte" || type === "date-time") return { type: "string", format: type };
    const declaration = declarationOf(type);
    if (declaration === undefined) return { type: type as Schema["type"] };
    let members: Members | undefined;
    return {
      type: "object",
      name: type.slice(type.lastIndexOf(".") + 1),
      get fields() {
        members ??= parseFields(declaration);
        return members.fields;
      },
      get laterFields() {
        members ??= parseFields(declaration);
        return members.laterFields;
      },
      get required() {
        members ??= parseFields(declaration);
        return members.required;
      },
    };
  }

  function parseEnum(declaration: string): Schema {
    const values: string[] = [];
    const laterEnum: Record<string, string> = Object.create(null);
    for (const entry of declaration.split("|")) {
      const [value = "", first = 0] = entry.split("^");
      if (minor >= Number(first)) values.push(value);
      else laterEnum[value] = `1.${first}`;
    }
    return { type: "string", enum: values, laterEnum };
  }

  function parseFields(declaration: string): Members {
    const fields: Record<string, Schema> = Object.create(null);
    const laterFields: Record<string, string> = Object.create(null);
    const required: string[] = [];
    for (const field of declaration.split(",")) {
      const [, name = "", mark, type = "", first, last] = /^([^:!]+)(!)?:([^@]+)(?:@(\d*)-(\d*))?$/.exec(field) ?? [];
      if (minor < Number(first || 0)) laterFields[name] ??= `1.${first}`;
      else if (minor <= Number(last || Infinity)) {
        fields[name] = schemaOf(type);
        if (mark) required.push(name);
      }
    }
    for (const name in laterFields) if (name in fields) delete laterFields[name];
    return { fields, laterFields, required };
  }

  return ({ apiVersion, kind }) => {
    const root = declarationOf(`${apiVersion} ${kind}`);
    return root === undefined ? undefined : schemaOf(root);
  };
}
