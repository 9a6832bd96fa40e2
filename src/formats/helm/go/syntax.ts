// Parses Go templates, as text/template does.

/** A stretch of a file. */
export interface Site {
  readonly file: string;
  readonly start: number;
  readonly end: number;
}

export type Node = TextNode | Action | Block | { readonly type: "break" | "continue" };

/** Text outside actions, less the white space that `{{-` and `-}}` trim. */
export interface TextNode extends Site {
  readonly type: "text";
  readonly text: string;
}

export interface Action extends Site {
  readonly type: "action";
  readonly pipeline: Pipeline;
}

/** An `if`, `with` or `range`, with its `else`s. */
export interface Block {
  readonly type: "block";
  readonly branches: Branch[];
}

/** It reaches from the action that opens it to the one that closes it. */
export interface Branch {
  readonly keyword: "if" | "with" | "range" | "else";
  readonly pipeline: Pipeline | undefined;
  /** The pipeline as it is written. */
  readonly condition: string;
  readonly nodes: Node[];
  readonly start: number;
  end: number;
}

export interface Pipeline {
  /** The variables that take its value. */
  readonly variables: readonly string[];
  /** They are set with `=`, and not declared with `:=`. */
  readonly reassigns: boolean;
  readonly commands: readonly (readonly Operand[])[];
}

export type Operand =
  | StringLiteral
  | { readonly type: "constant"; readonly value: null | boolean | number | bigint }
  | { readonly type: "function"; readonly name: string }
  /** `from` is `.`, a variable or a pipeline in parentheses. */
  | { readonly type: "field"; readonly from: string | Pipeline; readonly keys: readonly string[] };

/** Its site leaves out the quotes. */
export interface StringLiteral extends Site {
  readonly type: "string";
  readonly text: string;
}

/** A named template. Its site is its body. */
export interface Definition extends Site {
  readonly name: string;
  readonly nodes: readonly Node[];
}

export interface ParsedTemplate {
  readonly nodes: readonly Node[];
  readonly definitions: readonly Definition[];
}

interface Token {
  readonly text: string;
  readonly start: number;
}

class Malformed extends Error {}

const MAX_NESTING = 200;
const TOKEN =
  /\s+-\}\}|\s*(\}\}|"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\])+'|:=|[=(|,]|\)(?:\.[\p{L}\p{N}_]+)*|(?:[$.]|[-+]?\d)[\p{L}\p{N}_.]*|[\p{L}_][\p{L}\p{N}_]*)/uy;
const COMMENT = /\s?\/\*[\s\S]*?\*\/(\s-)?\}\}/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", a: "\x07", b: "\b", f: "\f", v: "\v" };

/** Undefined for a text that Helm would not parse. */
export function parseTemplate(file: string, text: string): ParsedTemplate | undefined {
  try {
    return new Parser(file, text).parse();
  } catch (error) {
    if (error instanceof Malformed) return undefined;
    throw error;
  }
}

/** Every node, at any depth. */
export function* descendants(nodes: readonly Node[]): Generator<Node> {
  for (const node of nodes) {
    yield node;
    if (node.type === "block") for (const branch of node.branches) yield* descendants(branch.nodes);
  }
}

/** An action that opens, divides or ends a block, such as `if`, `else` or `end`. */
interface Clause {
  readonly start: number;
  readonly tokens: Token[];
}

class Parser {
  private readonly definitions: Definition[] = [];
  private position = 0;
  private trimsNext = false;
  private depth = 0;

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {}

  parse(): ParsedTemplate {
    const nodes: Node[] = [];
    if (this.text.startsWith("\uFEFF")) this.position = 1;
    if (this.fill(nodes)) throw new Malformed();
    return { nodes, definitions: this.definitions };
  }

  /** Reads nodes up to the next `else` or `end`, which it returns, or up to the end of the text. */
  private fill(nodes: Node[]): Clause | undefined {
    const { file, text } = this;
    for (;;) {
      const start = text.indexOf("{{", this.position);
      const trims = start >= 0 && /^-\s/.test(text.slice(start + 2, start + 4));
      this.addText(nodes, start < 0 ? text.length : start, trims);
      if (start < 0) return undefined;
      const tokens = this.tokens(start + (trims ? 3 : 2));
      const keyword = tokens.at(-1)?.text;
      if (keyword === undefined) continue;
      if (keyword === "end" || keyword === "else") return { start, tokens };
      if (keyword === "if" || keyword === "with" || keyword === "range") nodes.push(this.block({ start, tokens }));
      else if (keyword === "break" || keyword === "continue") nodes.push({ type: keyword });
      else if (keyword === "define") this.define(tokens);
      else {
        const end = this.position;
        if (keyword === "block") this.define(tokens);
        const pipeline = keyword === "template" || keyword === "block" ? this.call(tokens) : this.whole(tokens);
        nodes.push({ type: "action", file, start, end, pipeline });
      }
    }
  }

  private addText(nodes: Node[], until: number, trimsEnd: boolean): void {
    const written = this.text.slice(this.position, until);
    const rest = this.trimsNext ? written.trimStart() : written;
    const text = trimsEnd ? rest.trimEnd() : rest;
    const start = until - rest.length;
    if (text) nodes.push({ type: "text", file: this.file, start, end: start + text.length, text });
  }

  /** Those of one action, last first. A comment has none. */
  private tokens(from: number): Token[] {
    COMMENT.lastIndex = TOKEN.lastIndex = from;
    const comment = COMMENT.exec(this.text);
    if (comment) {
      [this.position, this.trimsNext] = [COMMENT.lastIndex, comment[1] !== undefined];
      return [];
    }
    const tokens: Token[] = [];
    for (;;) {
      const match = TOKEN.exec(this.text);
      if (!match) throw new Malformed();
      const text = match[1];
      if (text === undefined || text === "}}") {
        [this.position, this.trimsNext] = [TOKEN.lastIndex, text === undefined];
        return tokens.reverse();
      }
      tokens.push({ text, start: TOKEN.lastIndex - text.length });
    }
  }

  private block(opener: Clause): Block {
    const branches: Branch[] = [];
    for (let { start, tokens } = opener; tokens.at(-1)?.text !== "end"; ) {
      if (tokens.at(-1)?.text === "else") tokens.pop();
      const keyword = (tokens.pop()?.text ?? "else") as Branch["keyword"];
      const [last, first] = [tokens[0], tokens.at(-1)];
      const condition = first && last ? this.text.slice(first.start, last.start + last.text.length) : "";
      const pipeline = keyword === "else" ? undefined : this.whole(tokens);
      const branch: Branch = { keyword, pipeline, condition, nodes: [], start, end: start };
      branches.push(branch);
      ({ start, tokens } = this.body(branch.nodes));
      branch.end = start;
    }
    return { type: "block", branches };
  }

  private body(nodes: Node[]): Clause {
    const closer = this.nested(() => this.fill(nodes));
    if (!closer) throw new Malformed();
    return closer;
  }

  private nested<T>(parse: () => T): T {
    if (this.depth++ > MAX_NESTING) throw new Malformed();
    const result = parse();
    this.depth--;
    return result;
  }

  private define(tokens: readonly Token[]): void {
    const name = tokens.at(-2)?.text.slice(1, -1);
    if (name === undefined) throw new Malformed();
    const [start, nodes] = [this.position, []];
    this.definitions.push({ name, nodes, file: this.file, start, end: this.body(nodes).start });
  }

  /** `template "name" pipeline` writes what `include "name" (pipeline)` returns. */
  private call(tokens: Token[]): Pipeline {
    tokens.pop();
    const name = this.operand(tokens);
    const argument: Operand =
      tokens.length > 0 ? { type: "field", from: this.whole(tokens), keys: [] } : { type: "constant", value: null };
    return { variables: [], reassigns: false, commands: [[{ type: "function", name: "include" }, name, argument]] };
  }

  private whole(tokens: Token[]): Pipeline {
    const pipeline = this.pipeline(tokens);
    if (tokens.length > 0) throw new Malformed();
    return pipeline;
  }

  private pipeline(tokens: Token[]): Pipeline {
    const variables: string[] = [];
    let separator = ",";
    while (separator === "," && /^(?:,|:?=)$/.test(tokens.at(-2)?.text ?? "")) {
      variables.push((tokens.pop() as Token).text);
      separator = (tokens.pop() as Token).text;
    }
    const commands: Operand[][] = [[]];
    while (tokens.length > 0 && tokens.at(-1)?.text[0] !== ")") {
      if (tokens.at(-1)?.text !== "|") commands.at(-1)?.push(this.operand(tokens));
      else if (tokens.pop()) commands.push([]);
    }
    // Go lets a pipeline end in a pipe.
    if (commands.length > 1 && commands.at(-1)?.length === 0) commands.pop();
    if (commands.some((command) => command.length === 0)) throw new Malformed();
    return { variables, reassigns: separator === "=", commands };
  }

  private operand(tokens: Token[]): Operand {
    const token = tokens.pop();
    if (!token) throw new Malformed();
    const { text, start } = token;
    if (text === "(") {
      const from = this.nested(() => this.pipeline(tokens));
      const closer = tokens.pop();
      if (!closer) throw new Malformed();
      return { type: "field", from, keys: closer.text.split(".").slice(1) };
    }
    if (text[0] === "." || text[0] === "$") {
      const [from, ...keys] = text.split(".");
      return { type: "field", from: from || ".", keys: keys.filter(Boolean) };
    }
    if (text[0] === '"' || text[0] === "`") {
      const content = text[0] === '"' ? unescaped(text.slice(1, -1)) : text.slice(1, -1);
      return { type: "string", file: this.file, start: start + 1, end: start + text.length - 1, text: content };
    }
    const value = constant(text);
    return value === undefined ? { type: "function", name: text } : { type: "constant", value };
  }
}

function constant(text: string): null | boolean | number | bigint | undefined {
  if (text === "true" || text === "false") return text === "true";
  if (text === "nil") return null;
  if (text[0] === "'") return BigInt(unescaped(text.slice(1, -1)).codePointAt(0) ?? 0);
  if (/^0[0-7]+$/.test(text)) return BigInt(`0o${text}`);
  if (/^(?:[-+]?\d+|0x[\da-f]+|0o[0-7]+)$/i.test(text)) return BigInt(text);
  return /^[-+]?\d/.test(text) ? Number(text) : undefined;
}

function unescaped(text: string): string {
  return text.replace(/\\(x\w\w|u\w{4}|[0-7]{3}|.)/g, (_, code: string) => {
    if (code.length === 1) return ESCAPES[code] ?? code;
    return String.fromCharCode(/^\d/.test(code) ? Number.parseInt(code, 8) : Number.parseInt(code.slice(1), 16));
  });
}
