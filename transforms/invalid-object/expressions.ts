// Slips in a CEL expression that no release compiles. Types and functions are left to the server.
import type { Node, Rule } from "./node.ts";

const COMMENT_OR_STRING =
  /\/\/.*|\b[bB]?[rR][bB]?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"[^"\n]*"|'[^'\n]*')|(?:\b[bB])?(?:"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`)/g;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

/** Each completes "This CEL expression …". */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/["']/, "has a string that is not closed. Add the quote"],
  [/[-+*/%<>=!&|?:.,]\s*$/, "ends in an operator. Complete it"],
  [/[^=!<>]=[^=]|[=!]==/, "has an operator that CEL lacks. Compare with == or !="],
  [/[^&]&[^&]|[^|]\|[^|]|[\w)\]]\s+(?:and|or)\s+[\w(!]/i, "has an operator that CEL lacks. Join tests with && or ||"],
];

/** The `a` of `a.b`. It is no variable in a call such as `sets.contains(…)`, nor in a type's name. */
const SELECTED_FROM = /\b(?<![\w.?]\s*)([a-z]\w*)\s*\.\s*\??\w+\b(?!\s*[({])/g;
const PACKAGES = ["google", "kubernetes", "net"];

function isBalanced(code: string): boolean {
  const open: string[] = [];
  for (const [bracket] of code.matchAll(/[()[\]{}]/g)) {
    if (CLOSERS[bracket]) open.push(CLOSERS[bracket]);
    else if (open.pop() !== bracket) return false;
  }
  return open.length === 0;
}

/** `variablesOf` gives the variables that the server declares for the expression. */
export const expression =
  (variablesOf: (node: Node) => readonly string[]): Rule =>
  (node) => {
    const code = node.text.replace(COMMENT_OR_STRING, (text) => (text.startsWith("//") ? "" : "0"));
    const refuse = (problem: string) => node.refuse("expression", `This CEL expression ${problem}.`);
    const slip = SLIPS.find(([pattern]) => pattern.test(code));
    if (slip) return refuse(slip[1]);
    if (!isBalanced(code)) return refuse("has brackets that do not match. Add the missing one");

    const variables = variablesOf(node);
    // A macro binds its first one or two arguments, as in `all(key, value, …)`.
    const bound = [...code.matchAll(/\(\s*(\w+)\s*,(?:\s*(\w+)\s*,)?/g)].flat();
    const known = [...variables, ...bound, ...PACKAGES];
    const name = [...code.matchAll(SELECTED_FROM)].map(([, name = ""]) => name).find((name) => !known.includes(name));
    if (name === "params" && node.within("ValidatingAdmissionPolicySpec"))
      return refuse("reads params, but the policy has no paramKind. Add that");
    return name && refuse(`reads a variable that does not exist. Start each path with one of ${variables.join(", ")}`);
  };
