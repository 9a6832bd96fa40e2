import type { Field, Migration, Replacement } from "../../src/plugin/index.ts";

const RENAMED = new Map([
  ["base64decode", "b64dec"],
  ["base64encode", "b64enc"],
  ["fromJSON", "fromJson"],
  ["toJSON", "toJson"],
]);

/** Functions that are gone, or whose results differ. */
const CHANGED = /^(pemCertificate|pemPrivateKey|pkcs12(cert|key)(Pass)?|toBytes)$/;

const ACTION = /\{\{-?(.*?)-?\}\}/gs;

/** An action that only prints a key, which both engines do alike. */
const PRINTS_KEY = /^\s*(\.\w+|index \. "[^"]*")(\s*\|\s*(toString|upper|lower))*\s*$/;

/** Takes a template from engine v1, whose values were bytes, to v2, whose values are strings. */
export function migrateTemplate(migration: Migration, template: Field): void {
  const engine = template.at("engineVersion");
  if (engine.exists) migration.change(engine, "set engineVersion to v2", engine.set("v2"));
  for (const value of migration.members(template.at("data"))) migrateText(migration, value);

  const external = template.at("templateFrom");
  if (external.exists) migration.risk("Check that the templates named in templateFrom work with template engine v2.");
  for (const key of ["labels", "annotations"]) {
    for (const value of template.at("metadata", key).entries()) {
      if (migration.context.syntax === "helm" || !value.text?.includes("{{")) continue;
      migration.risk(`Template engine v2 also runs the templates in ${key}, which v1 left as text.`);
    }
  }
}

function migrateText(migration: Migration, value: Field): void {
  const text = value.text ?? "";
  const inChart = migration.context.syntax === "helm";
  // In a chart the operator's actions are those that Helm passes on, between backquotes. Blanks keep the offsets.
  const source = inChart ? text.replace(/\{\{-?\s*`|`\s*-?\}\}/g, (wrapper) => " ".repeat(wrapper.length)) : text;
  const replacements: Replacement[] = [];
  for (const { 0: action, 1: pipeline = "", index } of source.matchAll(ACTION)) {
    if (PRINTS_KEY.test(pipeline)) continue;
    migration.risk("Template engine v2 passes strings where v1 passed bytes, so check what the templates give.");
    // Strings, fields and variables are matched only to be passed over.
    for (const { 0: word, index: at } of action.matchAll(/"(?:\\.|[^"\\])*"|`[^`]*`|[.$]?\w+/g)) {
      const name = RENAMED.get(word);
      if (name) replacements.push({ start: index + at, end: index + at + word.length, text: name });
      if (CHANGED.test(word)) {
        migration.block(
          `The function ${word} is missing or works differently in template engine v2. Rewrite this template.`,
          value,
        );
      }
    }
  }
  if (replacements.length > 0) {
    migration.change(value, "give the template functions their v2 names", value.replace(replacements));
  }
}
