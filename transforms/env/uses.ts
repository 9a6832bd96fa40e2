import { defineTransform } from "../../src/plugin/index.ts";
import { optsOut } from "./flux.ts";
import env from "./index.ts";
import { selection } from "./selection.ts";
import { sitesIn } from "./site.ts";
import { variablesIn } from "./syntax.ts";

/** Stands in for `env` to list variables. Each use is a note: the name, and a question mark if it may be unset. */
export const variableUses = defineTransform({
  name: env.name,
  description: "Find the uses of variables.",
  substitutes: true,
  options: env.options,
  resource(resource, context) {
    if (optsOut(resource)) return;
    const selected = selection(context.options.vars);
    for (const site of sitesIn(resource, undefined, context)) {
      for (const variable of variablesIn(site.tokens)) {
        const { name, operator, inAction } = variable;
        if (!selected(name) || (inAction && !context.variables?.has(name))) continue;
        const where = site.isKey ? { at: "key" as const } : { offset: variable.start };
        context.report(site.field, /[-=+]/.test(operator) ? `${name}?` : name, { severity: "note", ...where });
      }
    }
  },
});
