// Reads the generated types, each only when something looks at its fields.
//
// A type is its fields, joined by commas. A field is `name:type`, or `name!:type` if it is required. `@first-last`
// follows if only those minor releases have it so: one that changed its type is listed once for each.
// Its type is `[]type` (a list), `{}type` (a map), `=A|B` (an enum), a scalar's type or format, or a type's id.
// A value of an enum is followed by `^first` if only that minor release and later ones have it.
import type { Api, Schema } from "../plugin/index.ts";
import { interned } from "../text/interned.ts";
import { lineEnd } from "../text/lines.ts";
import { remembered } from "../text/remembered.ts";
import { DECLARATIONS } from "./generated/schemas.ts";

type Members = Required<Pick<Schema, "fields" | "laterFields" | "required">>;

/**
 * Takes a type's id, or "apiVersion kind" for the type of a whole object. The lines are sorted and searched by halves,
 * since indexing them all would slow every start.
 */
function declarationOf(name: string): string | undefined {
  const wanted = `${name}\t`;
  for (let low = 0, high = DECLARATIONS.length; low < high; ) {
    const start = DECLARATIONS.lastIndexOf("\n", ((low + high) >> 1) - 1) + 1;
    const line = DECLARATIONS.slice(start, lineEnd(DECLARATIONS, start));
    if (line.startsWith(wanted)) return line.slice(wanted.length);
    if (line < wanted) low = start + line.length + 1;
    else high = start - 1;
  }
  return undefined;
}

/** One class for all types, so that the walks which read every value see one shape. */
class BuiltInSchema implements Schema {
  format: Schema["format"] = undefined;
  name: string | undefined = undefined;
  values: Schema | undefined = undefined;
  items: Schema | undefined = undefined;
  enum: readonly string[] | undefined = undefined;
  laterEnum: Schema["laterEnum"] = undefined;
  declare readonly fields: Schema["fields"];
  declare readonly laterFields: Schema["laterFields"];
  declare readonly required: Schema["required"];
  #members: Members | undefined;
  readonly #parse: (() => Members) | undefined;

  /** Each schema has these as its own, so that a plugin's copy of it has them too. */
  static readonly #lazy = {
    fields: {
      enumerable: true,
      get(this: BuiltInSchema) {
        return (this.#members ?? this.#parsed())?.fields;
      },
    },
    laterFields: {
      enumerable: true,
      get(this: BuiltInSchema) {
        return this.#parsed()?.laterFields;
      },
    },
    required: {
      enumerable: true,
      get(this: BuiltInSchema) {
        return this.#parsed()?.required;
      },
    },
  };

  constructor(
    readonly type: Schema["type"],
    parts?: Partial<Schema>,
    parse?: () => Members,
  ) {
    Object.defineProperties(Object.assign(this, parts), BuiltInSchema.#lazy);
    this.#parse = parse;
  }

  #parsed(): Members | undefined {
    this.#members ??= this.#parse?.();
    return this.#members;
  }
}

/** Gives the schemas of one minor release. */
export function createSchemas(minor: number): (api: Api) => Schema | undefined {
  const schemas = new Map<string, Schema>();
  const schemaOf = (type: string): Schema => remembered(schemas, type, () => parse(type));

  function parse(type: string): Schema {
    if (type.startsWith("[]")) return new BuiltInSchema("array", { items: schemaOf(type.slice(2)) });
    if (type.startsWith("{}")) return new BuiltInSchema("object", { values: schemaOf(type.slice(2)) });
    if (type.startsWith("=")) return parseEnum(type.slice(1));
    if (type === "int32") return new BuiltInSchema("integer", { format: "int32" });
    if (type === "byte" || type === "date-time") return new BuiltInSchema("string", { format: interned(type) });
    const declaration = type.includes(".") ? declarationOf(type) : undefined;
    if (declaration === undefined) return new BuiltInSchema(interned(type as Schema["type"]));
    const name = interned(type.slice(type.lastIndexOf(".") + 1));
    return new BuiltInSchema("object", { name }, () => parseFields(declaration));
  }

  function parseEnum(declaration: string): Schema {
    const values: string[] = [];
    const laterEnum: Record<string, string> = Object.create(null);
    for (const entry of declaration.split("|")) {
      const [value = "", first = 0] = entry.split("^");
      if (minor >= Number(first)) values.push(value);
      else laterEnum[value] = `1.${first}`;
    }
    return new BuiltInSchema("string", { enum: values, laterEnum });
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
