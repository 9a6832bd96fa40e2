import type { Context } from "../../src/plugin/index.ts";
import type { Leftover } from "./expand.ts";
import { placeOf, type Site } from "./site.ts";
import type { Token } from "./syntax.ts";

/** Reports a placeholder that substitution left. */
export function reportLeftover(site: Site, { token, reason }: Leftover, context: Context): void {
  const { needs } = site.slot;
  if (reason === "foreign") {
    warnIfRefused(site, token, context);
  } else if (reason === "unsupported") {
    const remedy = "use ${NAME} or ${NAME:-default}, or write $${ if it is not meant for substitution";
    const message = `${shown(token)} is not a supported form and stays as written: ${remedy}`;
    site.report(token, message, { severity: needs ? "error" : "warning" });
  } else if (reason === "required" && token.type === "variable") {
    const state = context.variables?.has(token.name) ? "empty" : "not set";
    const explanation = site.text.slice(token.word.start, token.word.end).replace(/\s+/g, " ").trim();
    site.report(token, `$${token.name} is required and ${state}: ${explanation || "set it"}`, { severity: "error" });
  } else {
    reportUnset(site, token, context.options.unset);
  }
}

/** Warns about a placeholder that is left to a later step, where the cluster could not take it if there is none. */
export function warnIfRefused(site: Site, token: Token, { syntax, variables }: Context): void {
  const { needs } = site.slot;
  if (!needs || token.type === "escape") return;
  if (token.type === "variable" ? token.inAction : token.type === "action" && syntax !== "plain") return;
  let remedy = variables ? "add it to --vars" : "substitute it with --env or --dotenv";
  if (token.type !== "variable") remedy = "render the template";
  site.report(
    token,
    `${placeOf(site)} holds ${shown(token)} where the cluster needs ${needs}: ${remedy} before applying`,
  );
}

function reportUnset(site: Site, token: Token, unset: string | undefined): void {
  const { needs, wholeValueOf } = site.slot;
  const [first] = site.tokens;
  const whole = first && site.text.slice(first.start, first.end) === site.text.trim();
  let harm: string | undefined;
  if (needs) harm = `${placeOf(site)} needs ${needs}`;
  else if (wholeValueOf && whole) harm = `it is the whole value of ${wholeValueOf}`;

  if (harm) {
    const message = `$${token.name} is not set, and ${harm}: set it, or give it a default with \${${token.name}:-…}`;
    site.report(token, message, { severity: unset === "keep" ? "warning" : "error" });
  } else if (unset !== "keep") {
    const message = `$${token.name} is not set and stays as written: set it, or leave it out of --vars if it is not meant for substitution`;
    site.report(token, message, { severity: unset === "error" ? "error" : "warning" });
  }
}

/** A default is left out, because it may be a password. */
function shown({ type, name }: Token): string {
  if (type === "action") return "a template action";
  return type === "variable" ? `$${name}` : `\${${name}…}`;
}
