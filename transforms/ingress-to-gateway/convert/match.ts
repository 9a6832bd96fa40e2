// One path's match and rewrite, and how they differ from what nginx did.
import { annotationAt, type Location } from "../nginx/ingress.ts";
import { type Pattern, rewriteOf } from "../nginx/paths.ts";
import type { Server } from "../nginx/server.ts";
import { fullPath } from "./filters.ts";
import type { Data, Work } from "./types.ts";

/** What the CRD takes in a path, without the `%` that nginx decodes before it matches. */
const VALID_PATH = /^(?!.*(?:\/\/|\/\.\.?(?:\/|$)))\/[\w/.~!$&'()*+,;=:@-]{0,1023}$/;
/** Gateways use RE2, which has no lookaround, back references, atomic groups or possessive quantifiers. */
const PCRE_ONLY = /\(\?(?:<?[=!]|>)|\\[1-9KkZ]|[*+?}]\+/;

export function checkMatch({ ingress, reasons }: Work, location: Location, pattern: Pattern, server: Server): void {
  const { path, at = [] } = location;
  const { type, value, tail } = pattern;
  const stop = (message: string) => reasons.stop("no-equivalent", [...at, "path"], message);
  if (type === "RegularExpression") {
    if (PCRE_ONLY.test(path) || value.length > 1024) {
      stop(`Gateways cannot match ${path}, since their regular expressions are simpler. Split it into plain paths.`);
    }
    reasons.differ(
      `${path} stays a regular expression. Not every Gateway has those, and each ranks them among other paths in its own way.`,
    );
  } else if (!VALID_PATH.test(value)) {
    stop(`A route cannot match the path ${path}. Write a plain absolute path, or set use-regex if it is a pattern.`);
  } else if (!server.regexFrom) {
    if (/[*(]/.test(path)) {
      reasons.differ(
        `${path} is matched as plain text, as it is by ingress-nginx without use-regex. Check that you meant that.`,
      );
    }
  } else if (value !== "/") {
    const cause =
      server.regexFrom === ingress ? "" : ` Ingress ${server.regexFrom.name} makes every path of this host one.`;
    const otherCase = value === value.toUpperCase() ? value.toLowerCase() : value.toUpperCase();
    reasons.differ(
      otherCase === value
        ? `ingress-nginx matched ${path} as a regular expression, and the route matches plain text.${cause}`
        : `${otherCase} matched before and no longer does, since ingress-nginx ignores case in a regular expression.${cause}`,
      "case",
    );
    if (tail?.next === "anything")
      reasons.differ(
        `${value}x matched before and no longer does, since a route matches whole parts of a path.`,
        "longer",
      );
    if (tail?.next === "slash")
      reasons.differ(`${value} without a slash after it did not match before, and now does.`, "slash");
  }
  if (tail && path.includes(".+"))
    reasons.differ(`${value.replace(/\/?$/, "/")} itself did not match before, and now does.`);
}

export interface Rewrite {
  /** The `path` of a URLRewrite filter. Undefined where the path stays. */
  readonly path: Data | undefined;
  /** What the prefix alone becomes, where nginx adds a slash to it and a Gateway would not. */
  readonly bare?: Data;
}

export function rewrite({ ingress, reasons }: Work, location: Location, pattern: Pattern): Rewrite | undefined {
  const target = rewriteOf(ingress, location)?.replace(/\$\{(\d)\}/g, "$$$1");
  if (target === undefined) return undefined;
  const isFixed = (text: string) => !text.includes("$") && VALID_PATH.test(text);
  // nginx replaces the whole path, and a group that the path does not have is empty.
  const fixed = location.path.includes("(") ? target : target.replace(/\$[1-9]/g, "");
  if (isFixed(fixed)) return { path: fullPath(fixed) };

  const decoded =
    "An escaped slash (%2F) in a rewritten path may now reach the backend as it is. ingress-nginx decoded it.";
  if (target === "/$1" && /^\/\([^()]*\.\*\)$/.test(location.path)) {
    reasons.differ(decoded);
    return { path: undefined };
  }
  const rest = pattern.tail?.rest.find((each) => target.endsWith(each));
  const start = target.slice(0, target.length - (rest?.length ?? 0));
  if (!rest || !isFixed(start || "/")) {
    const message = `A route can replace a whole path or a prefix, but cannot rewrite ${location.path} to ${target}. Use the form /prefix(/|$)(.*) to /$2, or your Gateway's own rewrite filter.`;
    return reasons.stop("no-equivalent", annotationAt("rewrite-target"), message);
  }
  reasons.differ(decoded);
  if (start.endsWith("/"))
    reasons.differ(`The rewrite to ${target} no longer doubles the slash after ${pattern.value}.`);
  const prefix = start.replace(/\/$/, "");
  // Below the prefix `/`, some Gateways join the two parts with no slash between them.
  const replacePrefixMatch = pattern.value === "/" ? `${prefix}/` : prefix || "/";
  const path = { type: "ReplacePrefixMatch", replacePrefixMatch };
  return prefix && rest.startsWith("/") ? { path, bare: fullPath(`${prefix}/`) } : { path };
}

/** A gRPC call's path is `/service/method`. Gives no match for `/`, which takes every call. */
export function grpcMatches({ reasons }: Work, { path, at = [] }: Location, { type, value }: Pattern): Data[] {
  if (type === "PathPrefix" && value === "/") return [];
  const [, service, method] = /^\/([a-z_]\w*(?:\.[a-z_]\w*)*)(?:\/([a-z_]\w*)?)?$/i.exec(value) ?? [];
  if (service && (method || type === "PathPrefix")) return [{ method: method ? { service, method } : { service } }];
  const message = `A GRPCRoute matches a service and a method, and ${path} names neither. Write it as /package.Service or /package.Service/Method.`;
  return reasons.stop("no-equivalent", [...at, "path"], message) ?? [];
}
