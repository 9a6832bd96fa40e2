// Keeps a value from being read as part of the template that it is written into.
import type { Context } from "../../src/plugin/index.ts";

/** `before` and `after` are the characters next to it, with which it could form an opening mark. */
export function literal(value: string, before: string, after: string, { syntax, placeholder }: Context): string {
  const isOpenEnded = after === "{" || after === "$";
  if (syntax === "helm") {
    // The first brace of a pair stays in sight, so that the value is quoted wherever YAML needs it to be.
    const text = (before + value).replace(/(?<=\{)\{/g, () => placeholder(' {{- "{" }}'));
    return text.slice(before.length) + (isOpenEnded && (before + value).endsWith("{") ? placeholder(' {{- "" }}') : "");
  }
  if (syntax === "terraform") {
    const quoted = (text: string) => placeholder(`\${"${text}"}`);
    return value
      .replace(/^\{/, (brace) => (before === "%" ? quoted(brace) : brace))
      .replace(/[$%]+(?=(\{)|$)/g, (marks, brace) => {
        if (brace) return marks.length === 1 ? marks + marks : quoted(marks);
        return isOpenEnded || after === "%" ? quoted(marks) : marks;
      });
  }
  return value;
}
