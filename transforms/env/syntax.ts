import type { Context } from "../../src/plugin/index.ts";

interface Span {
  readonly start: number;
  readonly end: number;
}

/** `$NAME`, `${NAME}`, or `${NAME` with an operator, a word and `}`. */
export interface Variable extends Span {
  readonly type: "variable";
  readonly name: string;
  readonly braced: boolean;
  /** Such as `:-`, or one of `STRING_FUNCTIONS`. Empty when there is none. */
  readonly operator: string;
  readonly word: Span & { readonly tokens: readonly Token[] };
  /** A bare `$name` inside `{{ }}`, which is how a Go template writes its own variables. */
  readonly inAction: boolean;
}

/** An `escape` is the `$${` of `$${NAME}`, or for Flux any `$$`. An `action` is `{{ }}`, `${{ }}` or Terraform's `${ }`. */
interface Other extends Span {
  readonly type: "escape" | "unsupported" | "action";
  /** The name that it starts with, or empty. */
  readonly name: string;
}

export type Token = Variable | Other;

/** Defaults nested deeper than this are an unsupported form. */
const MAX_DEPTH = 32;

const MARK = /\$\$\{(?!\{)|\$\$|\$?\{\{|\$\{|\$[A-Za-z_]\w*/g;
const NAME_AND_OPERATOR = /^([A-Za-z_]\w*)(?:$|:?[-=+?])/;
/** Flux takes only the braced form. */
const FLUX_MARK = /\$\$|\$?\{\{|\$\{/g;
const FLUX_NAME_AND_OPERATOR = /^([A-Za-z_]\w*)(?:$|:[-=+?]|=|(?:\^\^?|,,?)$|(?::|##?|%%?)(?=.)|\/[/#%]?(?=.+\/))/s;

/** The placeholders of a text, in order. The variables inside an action follow it. */
export function tokenize(text: string, { syntax, options }: Context): Token[] {
  const isFlux = options.syntax === "flux" && syntax !== "terraform";
  const closers = text.includes("{") ? matchBraces(text) : new Map<number, number>();

  function scan(from: number, to: number, depth: number): Token[] {
    const tokens: Token[] = [];
    const part = text.slice(from, to);
    let resume = 0;
    let actionEnd = 0;
    for (const { 0: mark, index } of part.matchAll(isFlux ? FLUX_MARK : MARK)) {
      const start = from + index;
      const after = start + mark.length;
      if (start < resume || (mark === "$$" && !isFlux)) continue;
      const closer = closers.get(after - 1);

      if (mark.endsWith("{{")) {
        if (closer === undefined || text[closer + 1] !== "}" || start < actionEnd) continue;
        actionEnd = closer + 2;
        if (mark === "${{" || syntax === "helm") resume = actionEnd;
        tokens.push({ type: "action", name: "", start, end: actionEnd });
      } else if (mark === "$$") {
        tokens.push({ type: "escape", name: nameAt(text[after] === "{" ? after + 1 : after), start, end: after });
      } else if (!mark.endsWith("{")) {
        const word = { start: after, end: after, tokens: [] };
        const inAction = start < actionEnd;
        tokens.push({
          type: "variable",
          name: mark.slice(1),
          braced: false,
          operator: "",
          word,
          inAction,
          start,
          end: after,
        });
      } else if (syntax === "terraform") {
        resume = closer ?? after;
        tokens.push({ type: "action", name: "", start, end: resume + 1 });
      } else if (mark === "$${") {
        tokens.push({ type: "escape", name: nameAt(after), start, end: after });
      } else {
        resume = closer ?? after;
        // `${1}` is a script's argument or a pattern's group, like `$1`.
        if (!/^\d+$/.test(text.slice(after, resume))) tokens.push(braced(start, closer, depth));
      }
    }
    return tokens;
  }

  function braced(start: number, closer: number | undefined, depth: number): Token {
    const inside = start + "${".length;
    const isLength = isFlux && /^#[A-Za-z_]\w*$/.test(text.slice(inside, closer));
    const name = nameAt(isLength ? inside + 1 : inside);
    if (closer === undefined) return { type: "unsupported", name, start, end: inside + name.length };
    const head = isLength
      ? `#${name}`
      : (isFlux ? FLUX_NAME_AND_OPERATOR : NAME_AND_OPERATOR).exec(text.slice(inside, closer))?.[0];
    if (head === undefined || depth >= MAX_DEPTH) return { type: "unsupported", name, start, end: closer + 1 };
    const wordStart = inside + head.length;
    const word = { start: wordStart, end: closer, tokens: scan(wordStart, closer, depth + 1) };
    let operator = isLength ? "length" : head.slice(name.length);
    // To Flux, each of these only gives a default.
    if (isFlux && /[-=+?]/.test(operator)) operator = ":-";
    return { type: "variable", name, braced: true, operator, word, inAction: false, start, end: closer + 1 };
  }

  function nameAt(offset: number): string {
    return /^[A-Za-z_]\w*/.exec(text.slice(offset))?.[0] ?? "";
  }

  return scan(0, text.length, 0);
}

/** Every variable, with those in the words of others. */
export function variablesIn(tokens: readonly Token[]): Variable[] {
  return tokens.flatMap((token) => (token.type === "variable" ? [token, ...variablesIn(token.word.tokens)] : []));
}

/** From the offset of each `{` to that of its `}`. */
function matchBraces(text: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === "{") open.push(index);
    else if (open.length > 0) closers.set(open.pop() as number, index);
  }
  return closers;
}
