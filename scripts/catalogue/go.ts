// Reads the declarations of Go files that gofmt has laid out: as much as API types use, and no more.

export interface GoField {
  /** The name in JSON. Empty for a struct whose fields are inlined. */
  readonly key: string;
  readonly type: string;
  readonly omitEmpty: boolean;
  readonly markers: readonly string[];
}

export interface GoType {
  readonly name: string;
  /** The comments such as `+enum` above it, without their plus. */
  readonly markers: readonly string[];
  /** It is another name for `shape`, and no type of its own. */
  readonly isAlias: boolean;
  /** The fields of a struct, or else the type that it is defined as. */
  readonly shape: readonly GoField[] | string;
}

export interface GoConstant {
  readonly name: string;
  readonly type: string;
  /** A string in its quotes, or the name of another constant. */
  readonly value: string;
}

interface GoFile {
  /** Their names start with the package's import path, as in `k8s.io/api/core/v1.Pod`. */
  readonly types: readonly GoType[];
  readonly constants: readonly GoConstant[];
}

const IMPORT = /^(?:import|\t)\s*(\w+)?\s*"([^"]+)"$/gm;
const CONSTANT = /^(?:const |\t)(\w+)\s+(?:([\w.]+)\s+)?=\s+(?:([\w.]+)\()?("[^"]*"|[\w.]+)/;
const FIELD = /^\t(?:\w+\s+)?(\S+)\s+`[^`]*\bjson:"([^",]*)([^"]*)"/;

export function parseGo(source: string, importPath: string): GoFile {
  const imports = new Map(
    [...source.matchAll(IMPORT)].map(([, alias, path = ""]) => [alias ?? path.split("/").at(-1), path]),
  );
  const qualify = (type: string) =>
    type.replace(/(?:(\w+)\.)?\b([A-Z]\w*)/g, (_, alias, name) => `${alias ? imports.get(alias) : importPath}.${name}`);

  const types: GoType[] = [];
  const constants: GoConstant[] = [];
  let markers: string[] = [];
  let fields: GoField[] | undefined;
  for (const line of source.split("\n")) {
    const marker = /^\s*\/\/\s*\+(\S.*)/.exec(line)?.[1];
    if (marker) markers.push(marker.trim());
    // A blank line may part a type's markers from its documentation.
    if (/^\s*(?:\/\/|$)/.test(line)) continue;

    const [, name, alias, shape] = /^type (\w+)\s+(=\s+)?(struct|\S+)/.exec(line) ?? [];
    if (name && shape) {
      fields = shape === "struct" ? [] : undefined;
      types.push({ name: `${importPath}.${name}`, markers, isAlias: Boolean(alias), shape: fields ?? qualify(shape) });
      if (line.endsWith("}")) fields = undefined;
    } else if (line.startsWith("}")) {
      fields = undefined;
    } else if (fields) {
      const [, type, key = "", options = ""] = FIELD.exec(line) ?? [];
      if (type && key !== "-") fields.push({ key, type: qualify(type), omitEmpty: options.includes("omit"), markers });
    } else {
      const [, name, declared, converted = "", value = ""] = CONSTANT.exec(line) ?? [];
      const type = qualify(declared ?? converted);
      if (name) constants.push({ name: qualify(name), type, value: value.startsWith('"') ? value : qualify(value) });
    }
    markers = [];
  }
  return { types, constants };
}
