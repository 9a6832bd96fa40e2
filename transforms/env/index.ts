import { defineTransform, type Field } from "../../src/plugin/index.ts";
import { checks } from "./checks.ts";
import { applyReplacements, expand } from "./expand.ts";
import { optsOut } from "./flux.ts";
import { warnIfRefused } from "./leftovers.ts";
import { selection } from "./selection.ts";
import { sitesIn } from "./site.ts";
import { rootSchema } from "./slots.ts";
import { type KeysByMap, substitute } from "./substitute.ts";
import { tokenize } from "./syntax.ts";

export default defineTransform({
  name: "env",
  description: "Substitute variables when asked, and find those left where a cluster cannot take them.",
  substitutes: true,
  options: {
    vars: { description: "Substitute only these names, such as `A,B,APP_*`.", flag: "names" },
    unset: {
      description: "What becomes of an unset name. By default it stays, as an error where it would do harm.",
      choices: ["error", "empty", "keep"],
      flag: "value",
    },
    syntax: {
      description: "Whose rules for variables apply: a POSIX shell's, or Flux's with its string functions.",
      choices: ["shell", "flux"],
      default: "shell",
      flag: "value",
    },
  },
  checks,
  gathers: ["Kustomization"],
  resource(resource, context) {
    if (resource.placeholders().length === 0) return;
    const { cluster, options, variables } = context;

    if (!variables || optsOut(resource)) {
      const root = rootSchema(resource, cluster, ({ text = "" }) => text);
      for (const site of sitesIn(resource, root, context, ({ needs }) => needs)) {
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
      applyReplacements(text, expand(text, tokenize(text, context), rules).replacements);
    const keys: KeysByMap = new Map();
    for (const site of sitesIn(resource, rootSchema(resource, cluster, resolve), context)) {
      substitute(site, rules, keys, context);
    }
  },
});
