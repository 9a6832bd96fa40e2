// Executes Go templates. Where a condition is not known it takes every branch, and keeps each outcome.
import { functionNamed, traced } from "./functions.ts";
import { string } from "./strings.ts";
import {
  type Action,
  type Block,
  type Branch,
  type Node,
  type Operand,
  type Pipeline,
  parseTemplate,
} from "./syntax.ts";
import { combine, either, MAX_OPTIONS } from "./unknown.ts";
import {
  causeOf,
  Dict,
  format,
  type GoValue,
  giveUp,
  join,
  type Origin,
  type Segment,
  Text,
  toText,
  truthOf,
  Unknown,
} from "./values.ts";

/** The chart around a template, and an observer of what happens in it. */
export interface Environment {
  /** Whether to keep each possible outcome. Otherwise one is rendered, with holes, and `lookup` finds nothing. */
  readonly explores: boolean;
  /** The named template, or why it is not known. */
  namedTemplate(name: string): { readonly nodes: readonly Node[] } | string;
  /** Whether the defaults of a value hold although the user may set it. */
  isFixed?(key: string): boolean;
  /** Called for each branch of the outermost template that is reached. It may overrule the condition. */
  onBranch?(branch: Branch, truth: boolean | undefined, block: Block): boolean | undefined;
  /** Whether an action of the outermost template need be executed. Default: all. */
  wants?(action: Action): boolean;
  /** Called with what an action of the outermost template writes. */
  onOutput?(action: Action, output: Output): void;
  /** Called where an install would stop at a `fail` or a missing map, or ask the cluster. */
  onGuess?(): void;
  /** Called with strings whose content decides something, and is not just written out. */
  onInspect?(origins: readonly Origin[]): void;
}

export type Output = Text | Unknown;

interface Variable {
  readonly name: string;
  value: GoValue;
  /** How many undecided conditions were around its declaration. */
  readonly doubts: number;
}

const NO_VALUE = "<no value>";

/** Real charts stay far below these. A loop or a recursion without end does not. */
const MAX_STEPS = 500_000;
const MAX_DEPTH = 60;
const MAX_OUTPUT = 1 << 23;

export function execute(nodes: readonly Node[], root: GoValue, environment: Environment): Output {
  return new Execution(environment).template(nodes, root, true);
}

class Execution {
  private variables: Variable[] = [];
  /** How many undecided conditions are around the node being executed. */
  private doubts = 0;
  private steps = 0;
  private isOutermost = true;
  private readonly including: string[] = [];
  /** A `break` or `continue` on its way to the loop, or "maybe" for one under an undecided condition. */
  private jump: "break" | "continue" | "maybe" | undefined;
  private loopDoubts = 0;

  constructor(private readonly environment: Environment) {}

  template(nodes: readonly Node[], dot: GoValue, isOutermost = false): Output {
    const outer = { variables: this.variables, isOutermost: this.isOutermost, jump: this.jump };
    Object.assign(this, { variables: [{ name: "$", value: dot, doubts: this.doubts }], isOutermost, jump: undefined });
    const output = this.sequence(nodes, dot);
    Object.assign(this, outer);
    return output;
  }

  private sequence(nodes: readonly Node[], dot: GoValue): Output {
    const { length } = this.variables;
    const outputs: Output[] = [];
    for (const node of nodes) {
      if (this.jump && this.jump !== "maybe") break;
      if (node.type === "text") outputs.push(new Text([{ text: node.text, origins: [node], offset: node.start }]));
      else if (node.type === "action") outputs.push(this.action(node, dot));
      else if (node.type === "block") outputs.push(this.block(node, 0, dot));
      else this.jump = this.doubts > this.loopDoubts || this.jump ? "maybe" : node.type;
    }
    this.variables.length = length;
    // The observer has seen each part, and together they could have more outcomes than are kept.
    return this.isOutermost && this.environment.explores ? new Text([]) : this.concatenate(outputs);
  }

  private concatenate(outputs: readonly Output[]): Output {
    if (outputs.length === 1) return outputs[0] as Output;
    const texts = (parts: readonly GoValue[]) => join(parts.map(toText));
    const whole = combine(outputs, texts, true, this.environment.onInspect) as Output;
    if (!(whole instanceof Text)) return whole;
    this.steps += whole.segments.length >> 4;
    const size = whole.segments.reduce((sum, { text }) => sum + text.length, 0);
    return size > MAX_OUTPUT ? Text.hole("a very long text", true) : whole;
  }

  private action(action: Action, dot: GoValue): Output {
    const { pipeline } = action;
    const { wants, onOutput } = this.environment;
    const isSilent = pipeline.variables.length > 0;
    const isWanted = !this.isOutermost || wants?.(action) !== false;
    if (!isWanted && !isSilent) return new Text([]);
    const value = isWanted ? this.pipeline(pipeline, dot) : new Unknown("a variable");
    if (isSilent) {
      this.assign(pipeline, [value]);
      return new Text([]);
    }
    const written = combine(
      [value],
      ([each]) => attributedTo(action, each === null ? Text.of(NO_VALUE) : toText(each)),
      true,
    );
    const output =
      written instanceof Unknown && !(written.options && this.environment.explores)
        ? attributedTo(action, toText(written))
        : (written as Output);
    if (!this.isOutermost) return output;
    const final = combine([output], ([each]) => finished(toText(each), action), true) as Output;
    onOutput?.(action, final);
    return final;
  }

  private block(block: Block, index: number, dot: GoValue): Output {
    const branch = block.branches[index];
    if (!branch) return new Text([]);
    const { keyword, pipeline, nodes } = branch;
    const { length } = this.variables;
    const value = pipeline ? this.pipeline(pipeline, dot) : true;
    if (pipeline && keyword !== "range") this.assign(pipeline, [value]);
    const own = truthOf(value);
    const truth = (this.isOutermost ? this.environment.onBranch?.(branch, own, block) : undefined) ?? own;
    const take = () =>
      keyword === "range" ? this.loop(branch, value) : this.sequence(nodes, keyword === "with" ? value : dot);
    let output: Output;
    if (truth === undefined) {
      this.doubts++;
      output = either(
        [take(), this.block(block, index + 1, dot)],
        causeOf(value),
        this.environment.onInspect,
      ) as Output;
      this.doubts--;
      if (!this.environment.explores) output = toText(output);
    } else output = truth ? take() : this.block(block, index + 1, dot);
    this.variables.length = length;
    return output;
  }

  private loop({ pipeline, nodes }: Branch, collection: GoValue): Output {
    const entries = entriesOf(collection);
    const unknown = new Unknown(causeOf(collection));
    const { loopDoubts, jump } = this;
    const outputs: Output[] = [];
    let isKnown = entries !== undefined;
    this.jump = undefined;
    // A second round shows what the first one did to the variables.
    for (const [key, item] of entries ?? [0, 1].map(() => [unknown, unknown] as const)) {
      if (this.steps++ > MAX_STEPS) isKnown = false;
      if (this.steps > MAX_STEPS && outputs.length > 1) break;
      const { length } = this.variables;
      const doubt = Number(!isKnown);
      this.loopDoubts = this.doubts += doubt;
      if (pipeline) this.assign(pipeline, pipeline.variables.length > 1 ? [key, item] : [item]);
      outputs.push(this.sequence(nodes, item));
      this.doubts -= doubt;
      this.variables.length = length;
      const left = this.jump as Execution["jump"];
      this.jump = undefined;
      if (left === "maybe") isKnown = false;
      if (left === "break") break;
    }
    Object.assign(this, { loopDoubts, jump });
    if (isKnown) return this.concatenate(outputs);
    for (const output of outputs) if (output instanceof Text) this.environment.onInspect?.(output.origins);
    return Text.hole(unknown.cause, true);
  }

  private assign({ variables, reassigns }: Pipeline, values: readonly GoValue[]): void {
    for (const [index, name] of variables.entries()) {
      const value = values[index] ?? null;
      const variable = reassigns ? this.variable(name) : undefined;
      if (!variable) this.variables.push({ name, value, doubts: this.doubts });
      else if (variable.doubts === this.doubts && !this.jump) variable.value = value;
      else variable.value = either([variable.value, value], `the variable ${name}`, this.environment.onInspect);
    }
  }

  private variable(wanted: string): Variable | undefined {
    return this.variables.findLast(({ name }) => name === wanted);
  }

  private pipeline({ commands }: Pipeline, dot: GoValue): GoValue {
    if (this.steps++ > MAX_STEPS) return new Unknown("a template that runs for too long");
    let piped: GoValue[] = [];
    for (const [head, ...rest] of commands as [Operand, ...Operand[]][]) {
      if (head.type === "function" && (head.name === "and" || head.name === "or")) {
        piped = [this.logic(head.name === "or", rest, piped, dot)];
        continue;
      }
      const operands = [...rest.map((operand) => this.operand(operand, dot)), ...piped];
      piped = [head.type === "function" ? this.call(head.name, operands) : this.operand(head, dot, operands)];
    }
    return piped[0] ?? null;
  }

  /** One operand that settles the matter is enough, even after others that are not known. */
  private logic(decisive: boolean, operands: readonly Operand[], piped: readonly GoValue[], dot: GoValue): GoValue {
    const values: GoValue[] = [];
    for (const operand of operands) {
      values.push(this.operand(operand, dot));
      if (truthOf(values.at(-1)) === decisive) break;
    }
    if (truthOf(values.at(-1)) !== decisive) values.push(...piped);
    const undecided = values.slice(0, -1).filter((value) => truthOf(value) === undefined);
    const last = values.at(-1) ?? null;
    if (undecided.length === 0) return last;
    const result = combine(
      [...undecided, last],
      (all) => all.find((each) => truthOf(each) === decisive) ?? (all.at(-1) as GoValue),
      false,
    );
    return truthOf(last) === decisive && result instanceof Unknown ? result.withTruth(decisive) : result;
  }

  private operand(operand: Operand, dot: GoValue, operands: GoValue[] = []): GoValue {
    if (operand.type === "constant") return operand.value;
    if (operand.type === "string") return Text.of(operand.text, [operand]);
    if (operand.type === "function") return this.call(operand.name, []);
    const { from, keys } = operand;
    let value = from === "." ? dot : typeof from === "string" ? this.variable(from)?.value : this.pipeline(from, dot);
    if (value === undefined) return new Unknown(`the variable ${from}`);
    if (typeof from !== "string") this.assign(from, [value]);
    for (const [index, key] of keys.entries()) {
      // Helm stops at `.Values.a.b` until the user supplies `a`.
      if (index > 0 && value === null) this.environment.onGuess?.();
      value = this.field(value, key);
    }
    const method = value;
    return typeof method === "function" ? combine(operands, (all) => method(...all), false) : value;
  }

  private field(owner: GoValue, key: string): GoValue {
    if (owner instanceof Dict)
      return owner.forgotten ?? owner.get(key) ?? (owner.isPartial && !owner.has(key) ? new Unknown(`.${key}`) : null);
    if (!(owner instanceof Unknown)) return null;
    const value = combine([owner], ([each]) => this.field(each ?? null, key), false);
    const isFixed = value instanceof Unknown && value.options?.length === 1 && this.environment.isFixed?.(key);
    return isFixed ? (value.options?.[0] ?? null) : value;
  }

  private call(name: string, operands: GoValue[]): GoValue {
    const { onInspect } = this.environment;
    if (name === "include")
      return combine(operands.slice(0, 1), ([own]) => this.include(string(own), operands[1] ?? null), false);
    if (name === "tpl") return this.tpl(operands[0] ?? null, operands[1] ?? null);
    // What follows a `fail` shows what the chart renders once the user has done as it says.
    if (name === "fail" || name === "lookup") this.environment.onGuess?.();
    if (name === "fail") return "";
    if (name === "lookup" && !this.environment.explores) return new Dict();
    const [first = null, second = null, third] = operands;
    const truth = truthOf(operands.at(-1));
    if (name === "not" && truth !== undefined) return !truth;
    if (name === "ternary" && third !== undefined)
      return truth === undefined ? either([first, second], causeOf(third), onInspect) : truth ? first : second;
    if (name === "default" && truth === undefined) {
      const given = combine([second], ([value = null]) => (truthOf(value) === false ? first : value), false);
      return either([given, first], causeOf(second), onInspect);
    }
    const known = functionNamed(name);
    const inspect = (all: readonly GoValue[]) =>
      onInspect?.(all.flatMap((each) => (each instanceof Text ? each.origins : [])));
    if (!known) {
      combine(operands, (all) => inspect(all) ?? null, false);
      return new Unknown(`the function ${name}`);
    }
    const { run, role, takesHoles } = known;
    if (role === "changes") return this.change(name, operands, run);
    if (role === "collects") return combine([], () => run(...operands), false);
    const compute = (all: GoValue[]) => {
      if (all.length < run.length - Number(name === "default")) giveUp(`too few operands for ${name}`);
      if (role === "carries") return run(...all);
      // Only `printf` leaves a string as it is spelt.
      if (name !== "printf") inspect(all);
      return traced(run(...all), all);
    };
    return combine(operands, compute, takesHoles, onInspect);
  }

  /** A change that may not happen, or whose extent is not known, leaves the map's entries unknown. */
  private change(name: string, operands: GoValue[], run: (...operands: GoValue[]) => GoValue): GoValue {
    const [map, key] = operands;
    if (map instanceof Unknown) return new Unknown(map.cause);
    const result = this.doubts === 0 ? combine([], () => run(...operands), false) : new Unknown(`the function ${name}`);
    if (result instanceof Unknown && map instanceof Dict) {
      const isOneKey = /set$/i.test(name) && key instanceof Text && key.unknown === undefined;
      if (isOneKey) map.set(format(key), result);
      else map.forgotten = result;
    }
    return result;
  }

  private include(name: string, dot: GoValue): GoValue {
    const found = this.environment.namedTemplate(name);
    if (typeof found === "string") return new Unknown(found);
    const isEndless = this.including.length > MAX_DEPTH || (this.doubts > 0 && this.including.includes(name));
    if (isEndless) return new Unknown(`the recursion of "${name}"`);
    this.including.push(name);
    const output = this.template(found.nodes, dot);
    this.including.pop();
    return output;
  }

  private tpl(source: GoValue, dot: GoValue): GoValue {
    const render = ([each]: GoValue[]): GoValue => {
      const text = toText(each);
      const isPlain = !text.segments.some((segment) => segment.unknown === undefined && segment.text.includes("{{"));
      if (isPlain) return text;
      const parsed = parseTemplate("", format(text));
      if (!parsed || parsed.definitions.length > 0 || this.including.length > MAX_DEPTH) giveUp("the function tpl");
      this.including.push("");
      const output = this.template(parsed.nodes, dot);
      this.including.pop();
      return combine([output], ([own]) => withOrigins(finished(toText(own)), text.origins), true);
    };
    return combine([source], render, false);
  }
}

/** Helm removes what Go writes for a missing value, but only once a whole template or a `tpl` is done. */
function finished({ segments }: Text, writer?: Action): Text {
  return new Text(segments.map((each) => ({ ...each, text: each.text.replaceAll(NO_VALUE, ""), writer })));
}

/** Marks the parts that are neither the text of a template nor the output of an inner action. */
function attributedTo(action: Action, text: Text): Text {
  const isOwn = (segment: Segment) => segment.offset === undefined && !segment.action?.file;
  return text.segments.some(isOwn)
    ? new Text(text.segments.map((each) => (isOwn(each) ? { ...each, action } : each)))
    : text;
}

/** The template that `tpl` is given is in no file, so its text counts as written where the string is. */
function withOrigins({ segments }: Text, origins: readonly Origin[]): Text {
  return new Text(
    segments.map((segment) => {
      const inFiles = segment.origins.filter(({ file }) => file !== "");
      if (inFiles.length === segment.origins.length) return segment;
      return { ...segment, offset: undefined, origins: [...inFiles, ...(origins.length > MAX_OPTIONS ? [] : origins)] };
    }),
  );
}

function entriesOf(collection: GoValue): (readonly [GoValue, GoValue])[] | undefined {
  if (Array.isArray(collection)) return collection.map((item, index) => [BigInt(index), item]);
  if (collection instanceof Dict && !collection.forgotten)
    return collection.sortedKeys().map((key) => [key, collection.get(key) ?? null]);
  if (typeof collection !== "bigint" || collection > 1000) return undefined;
  return Array.from({ length: Number(collection) }, (_, index) => [BigInt(index), BigInt(index)]);
}
