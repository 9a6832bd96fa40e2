import type { Context, Edit, Field } from "../../src/plugin/index.ts";
import { applyReplacements, type Expansion, expand, type Rules } from "./expand.ts";
import { reportLeftover } from "./leftovers.ts";
import { isAmbient, isCommandOrEnv, scriptNames } from "./scripts.ts";
import { placeOf, type Site } from "./site.ts";
import type { Variable } from "./syntax.ts";
import { isBase64, typedEdit } from "./typed.ts";

/** The keys that each map has or has been given, by the map's path. */
export type KeysByMap = Map<string, Set<unknown>>;

/** Substitutes in one key or scalar. No message holds a value or anything made from one. */
export function substitute(site: Site, rules: Omit<Rules, "setByScript">, keys: KeysByMap, context: Context): void {
  const script = site.isKey ? undefined : scriptNames(site.field, site.text);
  const expansion = expand(site.text, site.tokens, { ...rules, setByScript: (name) => script?.has(name) ?? false });
  for (const leftover of expansion.leftovers) reportLeftover(site, leftover, context);
  if (expansion.replacements.length === 0) return;

  const result = applyReplacements(site.text, expansion.replacements);
  const [first] = expansion.replaced;
  if (site.isKey && !claimKey(site.field, result, keys)) {
    const message = `${namesOf(expansion)} would give this map the same key twice: change the value or the other key`;
    site.report(first, message, { severity: "error" });
    return;
  }
  const edit = site.isKey ? site.field.rename(result) : valueEdit(site, expansion, result);
  site.report(first, first ? `substituted ${namesOf(expansion)}` : "wrote $${ as ${", {
    severity: "note",
    safe: [edit],
  });
  for (const variable of expansion.replaced) {
    const doubt = doubtAbout(variable, rules.variables.get(variable.name), site, script);
    if (doubt) site.report(variable, doubt);
  }
}

function valueEdit(site: Site, expansion: Expansion, result: string): Edit {
  const { field, slot } = site;
  if (expansion.leftovers.length > 0) return field.replace(expansion.replacements);

  const edit = typedEdit(field, result, slot);
  const [first] = expansion.replaced;
  const names = namesOf(expansion);
  const place = placeOf(site);
  const oneValue = "a value stays one value, so write the entries in the manifest";
  if (slot.base64 && !isBase64(result)) {
    const message = `${names} does not give the base64 text that ${place} needs: encode the value, or in a Secret use stringData`;
    site.report(first, message, { severity: "error" });
  } else if (!edit && (slot.type === "object" || slot.type === "array")) {
    site.report(first, `${names} gives a string where ${place} needs ${slot.needs}: ${oneValue}`, {
      severity: "error",
    });
  } else if (!edit && (slot.type === "integer" || slot.type === "number" || slot.type === "boolean")) {
    site.report(first, `${place} needs ${slot.needs}, which ${names} does not give: mend the value`, {
      severity: "error",
    });
  } else if (slot.type === "any" && !field.quoted && /^(?:\[.*\S.*\]|\{.*\S.*\})$/s.test(result)) {
    site.report(first, `${names} looks like a list or a map and is written as a string: ${oneValue}`);
  } else if (slot.needs && result === "") {
    site.report(first, `${names} leaves ${place} empty: give it a value, unless that is meant`);
  }
  return edit ?? field.replace(expansion.replacements);
}

function doubtAbout(
  { name }: Variable,
  value: string | undefined,
  { field }: Site,
  script: ReadonlySet<string> | undefined,
): string | undefined {
  const remedy = `write $\${${name}} or leave it out of --vars if the container's own is meant`;
  if (value === undefined) return script && `$${name} is not set here, and was replaced inside a script: ${remedy}`;
  if (script?.has(name)) return `$${name} was replaced inside a script that has a ${name} of its own: ${remedy}`;
  if (isAmbient(name) && (script || isCommandOrEnv(field))) {
    return `$${name} was replaced with this machine's value, for use inside a container: ${remedy}`;
  }
  if (value.includes("\uFFFD")) return `the value of $${name} had bytes that are not UTF-8, which are lost: encode it`;
  if (value.includes("$$") && isCommandOrEnv(field)) {
    return `the kubelet halves doubled dollar signs here, which changes the value of $${name}: pass it through a Secret or a ConfigMap`;
  }
  return undefined;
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
