// Writes each var as a replacement whose targets are the fields that use it.
import type { Path, Value } from "../../../plugin/index.ts";
import { get, isList, listAt, spellPath, stringAt } from "../../../yaml/values.ts";
import type { Accumulation } from "../build/accumulate.ts";
import { keyOf, tokenFor, tokensOf } from "../build/field-paths.ts";
import { specsIn, updateFields } from "../build/field-specs.ts";
import { isLive, type LiveObject, nameOf } from "../build/objects.ts";
import type { Kustomization, Var } from "../model.ts";
import { readReplacement } from "../read/actions.ts";
import { textOf } from "../read/snippets.ts";
import type { Baseline } from "./baseline.ts";
import type { Layers } from "./layers.ts";

/** One replacement for each var, if the kustomization and all its overlays then build the same. */
export function varsRewrite(
  kustomization: Kustomization,
  layers: Layers,
  baseline: Baseline,
): { obstacle?: string; replacements?: Value[] } {
  const { root, vars, actions, firstPlugin } = kustomization;
  if (vars.length === 0) return {};
  const accumulation = layers.accumulationOf(kustomization);
  const builds = [kustomization, ...layers.overlaysOf(kustomization)];
  const mayHaveMore = (each: Kustomization) =>
    baseline.isUnfinished(each) || baseline.tree.unreadableOverlay(each.file);
  if (!accumulation || builds.some(mayHaveMore))
    return { obstacle: "overlays may use a var, or change its value after a replacement has copied it" };
  for (const each of builds) {
    const gap = layers.gapIn(each);
    if (gap) return { obstacle: `manifix cannot follow ${gap}` };
  }
  const replacements = replacementsForVars(vars, accumulation);
  if (typeof replacements === "string") return { obstacle: replacements };
  const added = replacements.flatMap((value) => readReplacement({ ...root, value }));
  const variant = { ...kustomization, vars: [], actions: actions.toSpliced(firstPlugin, 0, ...added) };
  const differing = layers.firstToDiffer(kustomization, variant, builds.slice(1));
  if (!differing) return { replacements };
  return {
    obstacle:
      differing === kustomization
        ? "replacements would give other values, as they run before name hashes are added and keep the type of their target"
        : `${differing.file} uses a var, or changes its value after a replacement has copied it`,
  };
}

/** One replacement for each var, or why one of them cannot be written. */
function replacementsForVars(
  vars: readonly Var[],
  { objects, fieldSpecs, mergedSpecs }: Accumulation,
): Value[] | string {
  const specs = specsIn("varReference", fieldSpecs, mergedSpecs);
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
    if (targets.length === 0)
      return `the var ${name} is not used in the build of this kustomization, and a replacement needs a target`;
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
