import type { Context } from "../../src/plugin/index.ts";
import type { Leftover } from "./expand.ts";
import { fluxFills, OPT_OUT, optsOut } from "./flux.ts";
import type { Site } from "./site.ts";
import type { Token } from "./syntax.ts";

/** Reports a placeholder that substitution left. */
export function reportLeftover(site: Site, { token, reason }: Leftover, context: Context): void {
  if (reason === "foreign") {
    warnIfRefused(site, token, context);
  } else if (reason === "unsupported") {
    const flux = context.options.syntax === "flux" ? "" : " For Flux's string functions, add --syntax flux.";
    const message = `${shown(token)} is not a supported form, so it stays as written. Use \${NAME} or \${NAME:-default}, or write $\${ to keep it.${flux}`;
    site.report(token, message, { check: "unsupported-form", severity: site.slot.needs ? "error" : "warning" });
  } else if (reason === "required" && token.type === "variable") {
    const state = context.variables?.has(token.name) ? "empty" : "not set";
    const explanation = site.text.slice(token.word.start, token.word.end).replace(/\s+/g, " ").trim();
    const message = `$${token.name} is required, and is ${state}${explanation ? `: ${explanation}` : ". Give it a value."}`;
    site.report(token, message, { check: "unset", severity: "error" });
  } else {
    reportUnset(site, token, context.options.unset);
  }
}

/** Warns about a placeholder that is left to a later step, where the cluster could not take it if there is none. */
export function warnIfRefused(site: Site, token: Token, context: Context): void {
  const { syntax, variables } = context;
  const { needs, isGuess } = site.slot;
  if (!needs || token.type === "escape") return;
  if (token.type === "variable" ? token.inAction : token.type === "action" && syntax !== "plain") return;
  // A custom resource often holds a template that its own controller fills.
  if (isGuess && !variables) return;
  const isOptedOut = optsOut(site.resource);
  if (!isOptedOut && fluxFills(token, context)) return;
  if (token.type !== "variable" && !variables) {
    context.notChecked("a template");
    return;
  }

  let remedy = variables ? "Add it to --vars." : "Substitute it before you apply the file, with --env or --dotenv.";
  if (token.type !== "variable") remedy = "Render the template before you apply it.";
  else if (isOptedOut) remedy = `Write its value, or remove ${OPT_OUT}, which keeps it from being substituted.`;
  const message = `This ${site.isKey ? "key" : "value"} holds ${shown(token)}, where the cluster needs ${needs}. ${remedy}`;
  site.report(token, message, { check: "left-over" });
}

function reportUnset(site: Site, token: Token, unset: string | undefined): void {
  const { needs, wholeValueOf } = site.slot;
  const [first] = site.tokens;
  const whole = first && site.text.slice(first.start, first.end) === site.text.trim();
  let harm: string | undefined;
  if (needs) harm = `the cluster needs ${needs} here`;
  else if (wholeValueOf && whole) harm = `it is the whole value of ${wholeValueOf}`;

  if (harm) {
    const message = `$${token.name} is not set, and ${harm}. Set it, or give it a default with \${${token.name}:-…}.`;
    site.report(token, message, { check: "unset", severity: unset === "keep" ? "warning" : "error" });
  } else if (unset !== "keep") {
    const message = `$${token.name} is not set, so it stays as written. Set it, or if it is meant to stay, list only the other names in --vars.`;
    site.report(token, message, { check: "unset", severity: unset === "error" ? "error" : "warning" });
  }
}

/** A default is left out, because it may be a password. */
function shown({ type, name }: Token): string {
  if (type === "action") return "a template action";
  return type === "variable" ? `$${name}` : `\${${name}…}`;
}
