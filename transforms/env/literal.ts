// Keeps a value from being read as part of the template that it is written into.
import type { Context } from "../../src/plugin/index.ts";

/**
 * `before` and `after` are the characters next to the value, with which it could form an opening mark. A mark is broken
 * up by a space and an action that trims it. Its first character stays in sight, so YAML quotes what it has to.
 */
export function literal(value: string, before: string, after: string, { syntax, placeholder }: Context): string {
  if (syntax === "plain") return value;
  const text = before + value;
  const isOpenEnded = /[{$%]/.test(after);
  if (syntax === "helm") {
    const escaped = text.replace(/(?<=\{)\{/g, () => placeholder(' {{- "{" }}')).slice(before.length);
    return isOpenEnded && text.endsWith("{") ? escaped + placeholder(' {{- "" }}') : escaped;
  }
  const gap = placeholder(' ${~ ""}');
  const escaped = text
    .replace(/[$%]+(?=\{)/g, (marks, at) => (marks.length === 1 && at >= before.length ? marks + marks : marks + gap))
    .slice(before.length);
  return isOpenEnded && /[$%]$/.test(text) ? escaped + gap : escaped;
}
