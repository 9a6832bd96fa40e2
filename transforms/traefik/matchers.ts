// Translates the matchers in a route's rule from Traefik 2 to Traefik 3.
import type { Replacement } from "../../src/plugin/index.ts";

const STRING = /`[^`]*`|"(?:\\.|[^"\\])*"/g;
const CALL = new RegExp(String.raw`\b(\w+)\s*\(((?:\s*(?:${STRING.source})\s*,?)+)\s*\)`, "g");

/** `{name}` or `{name:pattern}`, which a regular expression's `{2}`, `\p{L}` and `\x{ff}` are not. */
const VARIABLE = /(?<!\\[pPx]?)\{[A-Za-z_][\w-]*\s*[:}]/;

/** The matchers that took several values in v2 and matched any of them, with their names in v3. */
const ANY_OF = new Map([
  ["alpn", "ALPN"],
  ["clientip", "ClientIP"],
  ["host", "Host"],
  ["hostheader", "Host"],
  ["hostsni", "HostSNI"],
  ["method", "Method"],
]);

/** Matchers of v3 joined by one operator. */
interface Translation {
  readonly operator: "||" | "&&";
  readonly calls: readonly (readonly (string | undefined)[])[];
}

/**
 * What turns a rule of Traefik 2 into one of Traefik 3, or undefined when nothing does so exactly. Unless the rule is
 * `certainlyV2`, only matchers that make no sense in v3 are touched.
 */
export function translateRule(rule: string, certainlyV2: boolean): Replacement[] | undefined {
  if (certainlyV2 && !/^[\s&|!()]*$/.test(rule.replace(CALL, ""))) return undefined;
  const replacements: Replacement[] = [];
  for (const { 0: call, 1: name = "", 2: list = "", index } of rule.matchAll(CALL)) {
    const literals = list.match(STRING) ?? [];
    const values = literals.map((literal) => literal.slice(1, -1));
    if (!differs(name.toLowerCase(), values, certainlyV2)) continue;
    if (literals.some((literal) => literal.startsWith('"') && /[\\`]/.test(literal))) return undefined;
    const translation = translate(name.toLowerCase(), values);
    if (!translation || translation.calls.flat().includes(undefined)) return undefined;

    const calls = translation.calls.map(
      ([matcher, ...args]) => `${matcher}(${args.map((arg) => `\`${arg}\``).join(", ")})`,
    );
    const text = calls.join(` ${translation.operator} `);
    const bare = calls.length === 1 || call === rule.trim();
    replacements.push({ start: index, end: index + call.length, text: bare ? text : `(${text})` });
  }
  return replacements;
}

function differs(matcher: string, values: readonly string[], certainlyV2: boolean): boolean {
  const [first = "", second] = values;
  switch (matcher) {
    case "headers":
    case "headersregexp":
    case "hostheader":
      return true;
    case "hostregexp":
    case "hostsniregexp":
      return certainlyV2 || values.length > 1 || (VARIABLE.test(first) && !/^(\(\?i\))?\^/.test(first));
    case "path":
    case "pathprefix":
      return values.length > 1 || (certainlyV2 ? first.includes("{") : VARIABLE.test(first));
    case "query":
      return first.includes("=") || values.length > 2 || (certainlyV2 && (!second || /[{=]/.test(second)));
    default:
      return ANY_OF.has(matcher) && values.length > 1;
  }
}

function translate(matcher: string, values: readonly string[]): Translation | undefined {
  const anyOf = (toCall: (value: string) => (string | undefined)[]) => ({
    operator: "||" as const,
    calls: values.map(toCall),
  });
  switch (matcher) {
    case "headers":
      return allPairs(values, "Header");
    case "headersregexp":
      return allPairs(values, "HeaderRegexp");
    case "query": {
      const parts = values.flatMap((value) => /^([^=]*)=(.*)$/s.exec(value)?.slice(1) ?? [value]);
      return parts.some((part) => part.includes("{")) ? undefined : allPairs(parts, "Query");
    }
    case "hostregexp":
      return anyOf((value) => ["HostRegexp", hostPattern(value)]);
    case "hostsniregexp":
      return anyOf((value) => ["HostSNIRegexp", hostPattern(value)]);
    case "path":
      return anyOf((value) => (value.includes("{") ? ["PathRegexp", pattern(value, "[^/]+", "$")] : ["Path", value]));
    case "pathprefix":
      return anyOf((value) =>
        value.includes("{") ? ["PathRegexp", pattern(value, "[^/]+", "")] : ["PathPrefix", value],
      );
    default:
      // A wildcard means something else among several names than it does alone.
      return values.some((value) => value.includes("*")) ? undefined : anyOf((value) => [ANY_OF.get(matcher), value]);
  }
}

/** Keys and values in turn, which must all match. In v2 an empty value matched any. */
function allPairs(values: readonly string[], matcher: string): Translation {
  const calls = [];
  for (let index = 0; index < values.length; index += 2) {
    const [key, value] = values.slice(index, index + 2);
    calls.push(value === "" ? [matcher.replace(/(Regexp)?$/, "Regexp"), key, ".*"] : [matcher, key, value]);
  }
  return { operator: "&&", calls };
}

/** v3 matches the host in lower case and without its port, which a v2 template could name. */
function hostPattern(template: string): string | undefined {
  if (/(^[^{]*|\}[^{}]*):/.test(template)) return undefined;
  const result = pattern(template, "[^.]+", "$");
  return result && /[A-Z]/.test(result) ? `(?i)${result}` : result;
}

/** The regular expression for a template such as `/users/{id:[0-9]{4}}`. Undefined when its braces do not pair. */
function pattern(template: string, anySegment: string, end: string): string | undefined {
  let result = "^";
  let variable = "";
  let depth = 0;
  for (const character of template) {
    if (character === "}" && --depth < 0) return undefined;
    if (depth > 0) {
      variable += character;
    } else if (character === "}") {
      const own = /:(.+)/s.exec(variable)?.[1] ?? anySegment;
      result += /\||\(\?[a-zA-Z-]+\)/.test(own) ? `(?:${own})` : own;
      variable = "";
    } else if (character !== "{") {
      result += character.replace(/[\\.+*?()|[\]^$]/, "\\$&");
    }
    if (character === "{") depth++;
  }
  return depth === 0 ? result + end : undefined;
}
