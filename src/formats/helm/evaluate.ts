// As much of Go templates as it takes to learn which API version a chart picks. Undefined stands for "not known".

import type { Cluster } from "../../plugin/index.ts";
import { conditionIn } from "../../template/actions.ts";
import { type Action, type Block, flatten, type Piece } from "./parse.ts";
import { semverCompare } from "./semver.ts";

const compare = (o: string, n: number) =>
  (n === 0 && o.length === 2) || (n < 0 && o[0] === "<") || (n > 0 && o[0] === ">");

export type Known = string | number | boolean;

/** Text of a chart that can hold a version: the pieces of a template that write output, or one of its values. */
export type Holder = { readonly file: string } & (
  | { readonly pieces: readonly Piece[] }
  | { readonly path: readonly string[] }
);

export interface Library {
  readonly cluster: Cluster;
  helper(name: string): (Holder & { readonly pieces: readonly Piece[] }) | undefined;
  /** A default from `values.yaml`, with an empty string for none. */
  value(path: readonly string[]): (Holder & { readonly value: Known }) | undefined;
}

const TOKEN = /"(?:\\.|[^"\\])*"|`[^`]*`|[()|]|[^\s()|]+/g;
const ORDERINGS: Readonly<Record<string, string>> = { lt: "<", le: "<=", gt: ">", ge: ">=" };
const MAX_CALLS = 2000;
const MAX_OUTPUTS = 16;

export class Evaluator {
  /** What went into the output so far, leaving out conditions. */
  readonly holders = new Set<Holder>();
  /** All that was read so far. */
  readonly consulted = new Set<Holder>();
  private conditions = 0;
  private calls = 0;

  /** `scope` is the template whose variables are in force. */
  constructor(
    private readonly library: Library,
    private scope: Holder & { readonly pieces: readonly Piece[] },
  ) {}

  holds(condition: string): boolean | undefined {
    this.conditions++;
    const value = this.evaluate(condition);
    this.conditions--;
    return value === undefined ? undefined : Boolean(value);
  }

  /** Each text that some pieces may give, without its white space. */
  render(pieces: readonly Piece[]): string[] | undefined {
    let outputs = [""];
    for (const piece of pieces) {
      const parts =
        piece.type === "text"
          ? [piece.text.trim()]
          : piece.type === "block"
            ? this.branchesOf(piece)
            : this.outputOf(piece);
      if (!parts || outputs.length * parts.length > MAX_OUTPUTS) return undefined;
      outputs = [...new Set(outputs.flatMap((output) => parts.map((part) => output + part)))];
    }
    return outputs;
  }

  evaluate(pipeline: string): Known | undefined {
    return this.calls++ < MAX_CALLS ? this.pipeline((pipeline.match(TOKEN) ?? []).reverse()) : undefined;
  }

  private outputOf({ body, writes }: Action): string[] | undefined {
    if (!writes) return [""];
    const name = /^(?:include|template)\s+"([^"]*)"[^|]*$/.exec(body)?.[1];
    if (name !== undefined) return this.include(name);
    const value = this.evaluate(body);
    return value === undefined ? undefined : [String(value)];
  }

  private branchesOf({ branches }: Block): string[] | undefined {
    const outputs: string[] = [];
    for (const { head, pieces } of branches) {
      const condition = conditionIn(head);
      if (head !== "else" && condition === undefined) return undefined;
      const isTaken = condition === undefined || this.holds(condition);
      const own = isTaken === false ? [] : this.render(pieces);
      if (!own) return undefined;
      outputs.push(...own);
      if (isTaken) return outputs;
    }
    return [...outputs, ""];
  }

  private include(name: string): string[] | undefined {
    const helper = this.library.helper(name);
    if (!helper || this.calls++ > MAX_CALLS) return undefined;
    const { scope } = this;
    this.scope = this.note(helper);
    const outputs = this.render(helper.pieces);
    this.scope = scope;
    return outputs;
  }

  private note<T extends Holder>(holder: T): T {
    this.consulted.add(holder);
    if (this.conditions === 0) this.holders.add(holder);
    return holder;
  }

  /** The tokens are in reverse, and are used up as far as the pipeline reaches. */
  private pipeline(tokens: string[]): Known | undefined {
    let piped: (Known | undefined)[] = [];
    for (let end: string | undefined = "|"; end === "|"; end = tokens.pop()) {
      const name =
        /^[a-z]\w*$|\.Has$/.test(tokens.at(-1) ?? "") && !/^(?:true|false)$/.test(tokens.at(-1) ?? "")
          ? tokens.pop()
          : undefined;
      const operands: (Known | undefined)[] = [];
      while (tokens.length > 0 && !/^[|)]$/.test(tokens.at(-1) as string)) {
        const token = tokens.pop() as string;
        operands.push(token === "(" ? this.pipeline(tokens) : this.operand(token));
      }
      piped = [name ? this.call(name, [...operands, ...piped]) : operands.length === 1 ? operands[0] : undefined];
    }
    return piped[0];
  }

  private operand(token: string): Known | undefined {
    if (/^["`]/.test(token)) return token.includes("\\") ? undefined : token.slice(1, -1);
    if (/^\d+$|^true$|^false$/.test(token)) return JSON.parse(token.replace(/^0+(?=\d)/, ""));
    if (/^\$\w+$/.test(token)) return this.variable(token);
    const [major, minor] = this.library.cluster.release.split(".");
    const part = /\.Capabilities\.KubeVersion(?:\.(GitVersion|Version|Major|Minor))?$/.exec(token);
    if (part) return part[1] === "Major" ? major : part[1] === "Minor" ? minor : `v${major}.${minor}.0`;
    // Any other value may be set at each install.
    const path = /\.Values\.([\w.]+)$/.exec(token)?.[1];
    const isDefault = path !== undefined && (this.conditions === 0 || /(?:kube|api)\w*Version/i.test(path));
    const holder = isDefault ? this.library.value(path.split(".")) : undefined;
    return holder && this.note(holder).value;
  }

  private variable(name: string): Known | undefined {
    const assigns = (piece: Piece) => piece.type === "action" && /^(\$\w+)\s*:?=/.exec(piece.body)?.[1] === name;
    const [only, other] = flatten(this.scope.pieces).filter(assigns) as Action[];
    if (!only || other) return undefined;
    this.note({ file: this.scope.file, pieces: [only] });
    return this.evaluate(only.body.slice(only.body.indexOf("=") + 1));
  }

  private call(name: string, operands: (Known | undefined)[]): Known | undefined {
    const [first, second] = operands;
    if (name === "and" || name === "or") {
      const decisive = operands.find((each) => each !== undefined && Boolean(each) === (name === "or"));
      return decisive ?? (operands.includes(undefined) ? undefined : operands.at(-1));
    }
    if (name === "include" || name === "template") {
      const outputs = typeof first === "string" ? this.include(first) : undefined;
      return outputs?.length === 1 ? outputs[0] : undefined;
    }
    if ((name === "default" || name === "required") && second) return second;
    if (first === undefined || operands.includes(undefined)) return undefined;
    if (name.endsWith("APIVersions.Has")) return this.has(String(first));
    if (Object.hasOwn(ORDERINGS, name) && second !== undefined) {
      return compare(ORDERINGS[name] as string, first < second ? -1 : Number(first > second));
    }
    switch (name) {
      case "not":
        return !first;
      case "eq":
      case "ne":
        return operands.slice(1).includes(first) === (name === "eq");
      case "semverCompare":
        return semverCompare(String(first), String(second));
      case "ternary":
        return operands[2] ? first : second;
      case "int":
      case "atoi":
        return Number(first);
      case "trimSuffix":
        return String(second).endsWith(String(first)) ? String(second).slice(0, -String(first).length) : second;
      default:
        return /^(?:default|printf?|s?quote|trim|toString)$/.test(name) && (name === "default" || operands.length === 1)
          ? String(first)
          : undefined;
    }
  }

  /** Only the built-in groups are known. */
  private has(name: string): boolean | undefined {
    const { cluster } = this.library;
    const apis = cluster
      .apis()
      .filter(({ apiVersion, kind }) => name === apiVersion || name === `${apiVersion}/${kind}`);
    return apis.length === 0 ? undefined : apis.some(({ apiVersion, kind }) => cluster.serves(apiVersion, kind));
  }
}
