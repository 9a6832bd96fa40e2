import type { Replacement } from "../../src/plugin/index.ts";
import { STRING_FUNCTIONS } from "./string-functions.ts";
import type { Token, Variable } from "./syntax.ts";

export interface Rules {
  readonly variables: ReadonlyMap<string, string>;
  readonly selected: (name: string) => boolean;
  /** An unset name becomes empty. */
  readonly blank: boolean;
  /** The script around the text gives this name a value, so a default is the script's to apply. */
  readonly setByScript: (name: string) => boolean;
  /** Turns a value into the text that stands for it in place of a variable. */
  readonly literal?: ((value: string, variable: Variable) => string) | undefined;
}

/** A placeholder that stays as written. `required` is a failed `${NAME:?}`; `foreign` is another tool's to fill. */
export interface Leftover {
  readonly token: Token;
  readonly reason: "unset" | "required" | "unsupported" | "foreign";
}

export interface Expansion {
  readonly replacements: readonly Replacement[];
  /** The variables that were replaced, by their value or otherwise. */
  readonly replaced: readonly Variable[];
  readonly leftovers: readonly Leftover[];
}

/** Works out what each token becomes, as a POSIX shell would. A value is never scanned for more placeholders. */
export function expand(text: string, tokens: readonly Token[], rules: Rules): Expansion {
  const parts = tokens.map((token) => expandToken(text, token, rules));
  return {
    replacements: parts.flatMap((part) => part.replacements),
    replaced: parts.flatMap((part) => part.replaced),
    leftovers: parts.flatMap((part) => part.leftovers),
  };
}

export function applyReplacements(text: string, replacements: readonly Replacement[], from = 0, to = text.length) {
  let result = "";
  let copied = from;
  for (const replacement of replacements) {
    result += text.slice(copied, replacement.start) + replacement.text;
    copied = replacement.end;
  }
  return result + text.slice(copied, to);
}

function expandToken(text: string, token: Token, rules: Rules): Expansion {
  if (token.type === "action") return stays(token, "foreign");
  if (token.type === "variable") return expandVariable(text, token, rules);
  if (!rules.selected(token.name)) return stays(token, "foreign");
  return token.type === "escape" ? becomes(token, text.slice(token.start + 1, token.end)) : stays(token, "unsupported");
}

function expandVariable(text: string, variable: Variable, rules: Rules): Expansion {
  const { name, operator, word } = variable;
  if (!rules.selected(name)) {
    const inner = expand(text, word.tokens, rules);
    return { ...inner, leftovers: [{ token: variable, reason: "foreign" }, ...inner.leftovers] };
  }

  const apply = STRING_FUNCTIONS[operator];
  const value = rules.variables.get(name);
  if (value === undefined) {
    if (variable.inAction) return stays(variable, "foreign");
    if (!rules.blank && (operator === "" || apply || rules.setByScript(name))) return stays(variable, "unset");
  }
  const gives = (result: string) => becomes(variable, rules.literal?.(result, variable) ?? result);
  if (apply) {
    const inner = expand(
      text,
      word.tokens.filter(({ type }) => type !== "escape"),
      { ...rules, literal: undefined },
    );
    if (inner.leftovers.length > 0) return { ...inner, replacements: [], replaced: [] };
    const [first = "", second] = argumentsOf(text, variable, inner.replacements);
    return { ...gives(apply(value ?? "", first, second)), replaced: [variable, ...inner.replaced] };
  }
  const missing = value === undefined || (value === "" && operator.startsWith(":"));
  if (missing && operator.endsWith("?")) return stays(variable, "required");
  const takesWord = operator.endsWith("+") ? !missing : missing && operator !== "";
  if (!takesWord) return gives(value ?? "");

  const inner = expand(text, word.tokens, rules);
  if (inner.leftovers.some(({ reason }) => reason !== "foreign")) return { ...inner, replacements: [], replaced: [] };
  const { replacements } = becomes(variable, applyReplacements(text, inner.replacements, word.start, word.end));
  return { replacements, replaced: [variable, ...inner.replaced], leftovers: inner.leftovers };
}

/** The one or two arguments of a string function, with the variables in them replaced. */
function argumentsOf(text: string, { operator, word }: Variable, replacements: readonly Replacement[]): string[] {
  const separator = /^[/:]/.exec(operator)?.[0];
  const parts = [""];
  for (let offset = word.start; offset < word.end; offset++) {
    const replacement = replacements.find(({ start }) => start === offset);
    if (replacement) offset = replacement.end - 1;
    else if (separator === "/" && /^(?:\\[/\\]|\$\$)/.test(text.slice(offset, offset + 2))) offset++;
    else if (parts.length === 1 && text[offset] === separator) {
      parts.push("");
      continue;
    }
    parts[parts.length - 1] += replacement?.text ?? text.charAt(offset);
  }
  return parts;
}

function stays(token: Token, reason: Leftover["reason"]): Expansion {
  return { replacements: [], replaced: [], leftovers: [{ token, reason }] };
}

function becomes(token: Token, text: string): Expansion {
  const replaced = token.type === "variable" ? [token] : [];
  return { replacements: [{ start: token.start, end: token.end, text }], replaced, leftovers: [] };
}
