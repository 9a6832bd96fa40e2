import type { Context, Edit, Field, Severity } from "../../src/plugin/index.ts";
import { applyReplacements, type Expansion, expand, type Rules } from "./expand.ts";
import { reportLeftover } from "./leftovers.ts";
import { literal } from "./literal.ts";
import { isAmbient, isCommandOrEnv, scriptNames } from "./scripts.ts";
import { placeOf, type Site } from "./site.ts";
import type { Variable } from "./syntax.ts";
import { isBase64, typedEdit } from "./typed.ts";

/** The keys that each map has or has been given, by the map's path. */
export type KeysByMap = Map<string, Set<unknown>>;

/** Substitutes in one key or scalar. No message holds a value or anything made from one. */
export function substitute(site: Site, rules: Omit<Rules, "setByScript">, keys: KeysByMap, context: Context): void {
  const script = site.isKey ? undefined : scriptNames(site.field, site.text);
  const expansion = expand(site.text, site.tokens, {
    ...rules,
    setByScript: (name) => script?.has(name) ?? false,
    literal: (value, { start, end }) => literal(value, site.text.charAt(start - 1), site.text.charAt(end), context),
  });
  for (const leftover of expansion.leftovers) reportLeftover(site, leftover, context);
  if (expansion.replacements.length === 0) return;

  const result = applyReplacements(site.text, expansion.replacements);
  const [first] = expansion.replaced;
  if (site.isKey && !claimKey(site.field, result, keys)) {
    const message = `The value of ${namesOf(expansion)} would give this map the same key twice. Change it, or the other key.`;
    site.report(first, message, { check: "value", severity: "error" });
    return;
  }
  const edit = site.isKey ? site.field.rename(result) : valueEdit(site, expansion, result);
  site.report(first, first ? `Substituted ${namesOf(expansion)}.` : "Wrote the escape $$ as $.", {
    check: "substitution",
    safe: [edit],
  });
  for (const variable of expansion.replaced) {
    const value = rules.variables.get(variable.name);
    const inScript = scriptWarning(variable, value, site.field, script);
    const warning = inScript ?? valueWarning(variable, value, site.field);
    if (warning) site.report(variable, warning, { check: inScript ? "script" : "value" });
  }
}

function valueEdit(site: Site, expansion: Expansion, result: string): Edit {
  const { field, slot } = site;
  if (expansion.leftovers.length > 0) return field.replace(expansion.replacements);

  const edit = typedEdit(field, result, slot);
  const report = (severity: Severity, message: string) =>
    site.report(expansion.replaced[0], `The value of ${namesOf(expansion)} ${message}`, { check: "value", severity });
  const place = placeOf(site);
  const oneValue = "A variable gives only one value, so write the entries in the manifest.";
  if (slot.base64 && !isBase64(result)) {
    report("error", `is not the base64 text that ${place} needs. Encode it, or in a Secret use stringData.`);
  } else if (!edit && (slot.type === "object" || slot.type === "array")) {
    report("error", `is a string, and ${place} needs ${slot.needs}. ${oneValue}`);
  } else if (!edit && (slot.type === "integer" || slot.type === "number" || slot.type === "boolean")) {
    report("error", `does not suit ${place}. Set it to ${slot.needs}.`);
  } else if (slot.type === "any" && !field.quoted && /^(?:\[.*\S.*\]|\{.*\S.*\})$/s.test(result)) {
    report("warning", `looks like a list or a map, but is written as a string. ${oneValue}`);
  } else if (slot.needs && result === "") {
    report("warning", `leaves ${place} empty. Set it to ${slot.needs}, unless that is meant.`);
  }
  return edit ?? field.replace(expansion.replacements);
}

function scriptWarning(
  { name }: Variable,
  value: string | undefined,
  field: Field,
  script: ReadonlySet<string> | undefined,
) {
  const remedy = `If the container's own is meant, write $\${${name}} or leave it out of --vars.`;
  if (value === undefined) return script && `$${name} is not set here, but was replaced inside a script. ${remedy}`;
  if (script?.has(name)) return `$${name} was replaced inside a script that has a ${name} of its own. ${remedy}`;
  if (!isAmbient(name) || !(script || isCommandOrEnv(field))) return undefined;
  return `$${name} was replaced with this machine's value, though it is used inside a container. ${remedy}`;
}

function valueWarning({ name }: Variable, value: string | undefined, field: Field): string | undefined {
  if (value?.includes("\uFFFD"))
    return `The value of $${name} had bytes that are not UTF-8, which are lost. Encode it.`;
  if (!value?.includes("$$") || !isCommandOrEnv(field)) return undefined;
  return `The value of $${name} has doubled dollar signs, which the kubelet halves here. Pass it through a Secret or a ConfigMap.`;
}

/** False if the field's map already has this key, so that one entry would silently replace the other. */
function claimKey({ parent }: Field, key: string, keys: KeysByMap): boolean {
  const id = JSON.stringify(parent?.path);
  const taken = keys.get(id) ?? new Set<unknown>(parent?.entries().map((entry) => entry.key));
  if (taken.has(key)) return false;
  keys.set(id, taken.add(key));
  return true;
}

function namesOf({ replaced }: Expansion): string {
  return [...new Set(replaced.map(({ name }) => `$${name}`))].join(", ") || "$${";
}
