import { defineTransform, type Field } from "../../src/plugin/index.ts";
import { applyReplacements, expand } from "./expand.ts";
import { warnIfRefused } from "./leftovers.ts";
import { page } from "./page.ts";
import { selection } from "./selection.ts";
import { sitesIn } from "./site.ts";
import { rootSchema } from "./slots.ts";
import { type KeysByMap, substitute } from "./substitute.ts";
import { tokenize } from "./syntax.ts";

export default defineTransform({
  name: "env",
  description: "Substitute variables when asked, and find placeholders left where a cluster cannot take them.",
  substitutes: true,
  options: {
    vars: { description: "The only names to touch, such as `A,B,APP_*`." },
    unset: {
      description: "What every unset name does. By default it stays, as an error where it would do harm.",
      choices: ["error", "empty", "keep"],
    },
  },
  page,
  resource(resource, context) {
    if (resource.placeholders().length === 0) return;
    const { cluster, options, syntax, variables } = context;

    if (!variables) {
      const root = rootSchema(resource, cluster, ({ text = "" }) => text);
      for (const site of sitesIn(resource, root, context)) {
        for (const token of site.tokens) warnIfRefused(site, token, context);
      }
      return;
    }

    const rules = {
      variables,
      selected: selection(options.vars),
      blank: options.unset === "empty",
      setByScript: () => false,
    };
    const resolve = ({ text = "" }: Field) =>
      applyReplacements(text, expand(text, tokenize(text, syntax), rules).replacements);
    const keys: KeysByMap = new Map();
    for (const site of sitesIn(resource, rootSchema(resource, cluster, resolve), context)) {
      substitute(site, rules, keys, context);
    }
  },
});
