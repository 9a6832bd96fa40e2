// Writes each var as a replacement whose targets are the fields that use it.
import type { Path, Value } from "../../../plugin/index.ts";
import { get, isList, listAt, spellPath, stringAt } from "../../../yaml/values.ts";
import type { Accumulation } from "../build/accumulate.ts";
import { keyOf, tokenFor, tokensOf } from "../build/field-paths.ts";
import { specsIn, updateFields } from "../build/field-specs.ts";
import { isLive, type LiveObject, nameOf } from "../build/objects.ts";
import type { Var } from "../model.ts";
import { textOf } from "../read/snippets.ts";

/** One replacement for each var, or why one of them cannot be written. The caller checks that the build is the same. */
export function replacementsForVars(vars: readonly Var[], { objects, fieldSpecs }: Accumulation): Value[] | string {
  const specs = specsIn("varReference", fieldSpecs);
  const uses = objects.filter(isLive).flatMap((object) => {
    const found = new Map<string, { object: LiveObject; path: Path; text: string }>();
    updateFields(object.value, specs, (field, _, path) => {
      const children =
        typeof field === "object" && field
          ? Object.keys(field).map((key) => [...path, isList(field) ? Number(key) : key])
          : [path];
      for (const each of children) {
        const text = stringAt(object.value, ...each);
        if (text?.includes("$(")) found.set(spellPath(each), { object, path: each, text });
      }
      return field;
    });
    return [...found.values()];
  });

  const replacements: Value[] = [];
  for (const { name, source } of vars) {
    const targets: Value[] = [];
    for (const { object, path, text } of uses.filter((use) => use.text.includes(`$(${name})`))) {
      const options = optionsFor(text, `$(${name})`);
      if (!options)
        return `a replacement cannot write $(${name}) into the middle of ${spellPath(path)} in ${object.origin.file}`;
      targets.push({ select: selectorFor(object), fieldPaths: [fieldPathFor(object.value, path)], ...options });
    }
    if (targets.length === 0) return `the var ${name} is never used, and a replacement needs a target`;
    const identity = ["kind", "name", "namespace"]
      .map((key) => [key, textOf(source.target.value, key)])
      .filter(([, text]) => text);
    const tokens = tokensOf(String(source.fields?.value ?? "metadata.name"), ".");
    const fieldPath = tokens.map((token) => (token.includes("=") ? token : tokenFor(keyOf(token), "."))).join(".");
    replacements.push({ source: { ...Object.fromEntries(identity), fieldPath }, targets });
  }
  return replacements;
}

/** A replacement writes the whole field, or one of the parts between some delimiter. */
function optionsFor(text: string, use: string): { options?: Value } | undefined {
  if (text === use) return {};
  const start = text.indexOf(use);
  const delimiter = text[start + use.length] ?? text[start - 1] ?? "";
  const parts = text.split(delimiter);
  const isUsable = /[^\w$()]/.test(delimiter) && parts.includes(use) && start === text.lastIndexOf(use);
  return isUsable ? { options: { delimiter, index: parts.indexOf(use) } } : undefined;
}

function selectorFor({ origin, value, firstName }: LiveObject): Value {
  const { kind, name } = firstName ?? nameOf(value);
  const namespace = stringAt(origin.value, "metadata", "namespace");
  return { kind, name, ...(namespace && { namespace }) };
}

/** An item goes by its name where that is safe: Kustomize also takes each name that contains it. */
function fieldPathFor(object: Value, path: Path): string {
  const tokens = path.map((key, depth) => {
    const names = listAt(object, ...path.slice(0, depth)).map((item) => String(get(item, "name") ?? ""));
    const name = typeof key === "number" ? (names[key] ?? "") : "";
    const isUnique = /^[\w-]+$/.test(name) && names.filter((other) => other.includes(name)).length === 1;
    return isUnique ? `[name=${name}]` : tokenFor(key, ".");
  });
  return tokens.join(".");
}
