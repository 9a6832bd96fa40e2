// What a path matches in ingress-nginx, and the nearest match of the Gateway API.
import { hasVariable } from "../variables.ts";
import { type Ingress, type Location, setting } from "./ingress.ts";

export interface Pattern {
  readonly type: "Exact" | "PathPrefix" | "RegularExpression";
  readonly value: string;
  /** The text that every matching path starts with. */
  readonly stem: string;
  /** For a regular expression that became a prefix: how it ended. */
  readonly tail?: Tail;
}

interface Tail {
  /** What must follow the prefix: a slash or the end, as for PathPrefix; a slash; or anything at all. */
  readonly next: "boundary" | "slash" | "anything";
  /** The endings of a rewrite target that put the rest of the path back. */
  readonly rest: readonly string[];
}

/** The usual ways to say "and whatever follows". The first that leaves plain text is taken. */
const TAILS: readonly (readonly [ending: string, next: Tail["next"], ...rest: string[]])[] = [
  ["(/|$)(.*)", "boundary", "/$2", "$1$2"],
  ["($|/)(.*)", "boundary", "/$2", "$1$2"],
  ["(?:/|$)(.*)", "boundary", "/$1"],
  ["(/|$)", "boundary"],
  ["(/.*|$)", "boundary", "$1"],
  ["($|/.*)", "boundary", "$1"],
  ["(/.*)?$", "boundary", "$1"],
  ["(/.*)?", "anything", "$1"],
  ["/*(.*)", "anything", "/$1"],
  ["(/?)(.*)", "anything", "/$2", "$1$2"],
  ["/?(.*)", "anything", "/$1"],
  ["/()(.*)", "slash", "/$2"],
  ["/(.*)", "slash", "/$1"],
  ["/(.+)", "slash", "/$1"],
  ["(/.*)", "slash", "$1"],
  ["/.*", "slash"],
  ["/", "slash"],
  ["(.*)", "anything", "$1"],
  [".*", "anything"],
  ["/*", "anything"],
  ["/?", "anything"],
  ["", "anything"],
];

const PLAIN = /^(?:\/(?:[\w~.-]|\\[.-])+)*$/;
const unescaped = (text: string) => text.replaceAll("\\", "");

/** On a host where one path is a regular expression, all are: anchored at the start only, and blind to case. */
export function patternOf({ path, isExact }: Location, isRegexHost: boolean): Pattern {
  if (!isRegexHost) return { type: isExact ? "Exact" : "PathPrefix", value: path, stem: path };
  const source = path.replace(/(?<=\.\*\)?)\$$/, "").replaceAll("\\/", "/");
  for (const [ending, next, ...rest] of TAILS) {
    const start = source.slice(0, source.length - ending.length);
    if (!source.endsWith(ending) || !PLAIN.test(start)) continue;
    const stem = unescaped(start);
    return { type: "PathPrefix", value: stem || "/", stem: stem || "/", tail: { next, rest } };
  }
  const whole = source.slice(0, -1);
  if (source.endsWith("$") && PLAIN.test(whole.replace(/\/$/, ""))) {
    return { type: "Exact", value: unescaped(whole), stem: unescaped(whole) };
  }
  // A character before a quantifier may be absent, and an alternative may start anywhere.
  const stem = source.includes("|") ? "/" : (/^[\w/~-]*(?![*?{])/.exec(source)?.[0] ?? "/");
  // Some Gateways match the whole path and some a part of it, so this is written to suit both.
  return { type: "RegularExpression", value: `(?i)^(?:${path}).*`, stem };
}

/** Two paths with one key cannot both be served. */
export function keyOf({ type, value }: { readonly type: string; readonly value: string }): string {
  return `${type} ${type === "PathPrefix" ? value.replace(/\/$/, "") : value}`;
}

/** The rewrite target, unless it changes nothing. */
export function rewriteOf(ingress: Ingress, { path }: Pick<Location, "path">): string | undefined {
  const target = setting(ingress, "rewrite-target");
  return target === path || ingress.isCatchAll ? undefined : target;
}

/** Whether a route for `mine` may get requests that nginx gives to `theirs`, when `theirs` has no route. */
export function catches(mine: Location, theirs: Location, isRegexHost: boolean, isRewritten = false): boolean {
  if (hasVariable(theirs.path)) return true;
  const [own, other] = [patternOf(mine, isRegexHost), patternOf(theirs, isRegexHost)];
  if (!isRegexHost) {
    if (mine.isExact) return keyOf(own) === keyOf(other);
    return `${theirs.path}/`.startsWith(mine.path.replace(/\/?$/, "/"));
  }
  // nginx tries the longest path first. A prefix may be longer there by the slash that it is given.
  const [ownStem, otherStem] = [own.stem.toLowerCase(), other.stem.toLowerCase()];
  const mayComeFirst = theirs.path.length + 1 >= mine.path.length;
  if (otherStem.startsWith(ownStem)) return mayComeFirst || own.tail?.next === "slash";
  // `/a/` becomes the prefix `/a`, which also takes `/a` itself. Rewritten, that is nothing new to the backend.
  const isWidened = own.tail?.next === "slash" && !isRewritten;
  return ownStem.startsWith(otherStem) && (mayComeFirst || isWidened);
}
