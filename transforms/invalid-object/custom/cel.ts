// Evaluates a rule of `x-kubernetes-validations`. The library supplies CEL's syntax, operators and macros. A rule is
// first rewritten to call our functions, since the library lacks those of Kubernetes and differs in some of its own.
import type { ASTNode, Environment } from "@marcbachmann/cel-js";
import type { Value } from "../../../src/plugin/index.ts";
import { FUNCTIONS } from "./cel-functions.ts";
import { celValue, comparable, Wrapped } from "./cel-values.ts";
import { holdsUnknown, type JsonSchema, Undecided } from "./schema.ts";

type Program = (variables: { self: unknown }) => unknown;

const MACROS = ["all", "exists", "exists_one", "map", "filter"];
/** The library's own, which behave as the server's do. */
const EXACT = ["size", "type", "dyn", "startsWith", "endsWith", "contains", "hasValue", "value", "orValue", "or"];
const TYPES = ["int", "uint", "double", "bool", "string", "bytes", "list", "map", "null_type", "type"];
/** The items that the macros of one rule may go through. The server has a budget too. */
const MOST_STEPS = 1_000_000;

let environment: Environment | undefined;
const programs = new Map<string, Program | undefined>();
let steps = 0;

/** Undefined if the rule holds, or if only the server could tell. `missing` is an absent field that the rule reads. */
export function ruleFailure(rule: unknown, value: Value, schema: JsonSchema): { missing?: string } | undefined {
  if (typeof rule !== "string") return undefined;
  if (!programs.has(rule)) programs.set(rule, compile(rule));
  const program = programs.get(rule);
  if (!program) return undefined;
  steps = 0;
  const before = Undecided.count;
  try {
    return program({ self: celValue(value, schema) }) === false ? {} : undefined;
  } catch (error) {
    // The server refuses an object for which a rule fails to run. Had all been known, `||` might have passed over that.
    const { code, node } = error as { code?: string; node?: ASTNode };
    return code === "no_such_key" && node?.op === "." && Undecided.count === before
      ? { missing: node.args[1] }
      : undefined;
  }
}

function compile(rule: string): Program | undefined {
  if (holdsUnknown(rule)) return undefined;
  environment ??= createEnvironment();
  try {
    return environment.parse(rewritten(environment.parse(rule).ast, [...TYPES, "self"]));
  } catch {
    return undefined;
  }
}

function createEnvironment(): Environment {
  const library: typeof import("@marcbachmann/cel-js") = require("@marcbachmann/cel-js");
  const call = (name: string, ...values: unknown[]) => (FUNCTIONS[name] as (...all: unknown[]) => unknown)(...values);
  const created = new library.Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false })
    .registerVariable("self", "dyn")
    .registerType("Wrapped", Wrapped)
    .registerFunction("comparable(dyn): dyn", comparable)
    .registerFunction("counted(dyn): dyn", (range: object) => {
      steps += Array.isArray(range) ? range.length : Object.keys(range).length;
      if (steps > MOST_STEPS) throw new Undecided();
      return range;
    });
  for (const parameters of ["dyn", "dyn, dyn", "dyn, dyn, dyn"])
    created.registerFunction(`call(string, ${parameters}): dyn`, call);
  return created;
}

/** Throws for a function that is not modelled, and for `oldSelf`, which only the cluster knows. */
function rewritten(node: ASTNode, names: readonly string[]): string {
  const text = (inner: ASTNode) => rewritten(inner, names);
  const list = (nodes: readonly ASTNode[]) => nodes.map(text).join(", ");
  const ours = (name: string, values: readonly ASTNode[]) => {
    if (!Object.hasOwn(FUNCTIONS, name)) throw new Undecided();
    return `call("${name}", ${list(values)})`;
  };
  switch (node.op) {
    case "value":
      return `(${node.input.slice(node.start, node.end)})`;
    case "id":
      if (!names.includes(node.args)) throw new Undecided();
      return node.args;
    case ".":
    case ".?":
      return `${text(node.args[0])}${node.op}${node.args[1]}`;
    case "[]":
    case "[?]":
      return `${text(node.args[0])}${node.op.slice(0, -1)}${text(node.args[1])}]`;
    case "list":
      return `[${list(node.args)}]`;
    case "map":
      return `{${node.args.map(([key, value]) => `${text(key)}: ${text(value)}`).join(", ")}}`;
    case "!_":
    case "-_":
      return `(${node.op[0]}${text(node.args)})`;
    case "?:":
      return `(${text(node.args[0])} ? ${text(node.args[1])} : ${text(node.args[2])})`;
    case "&&":
    case "||":
      return `(${text(node.args[0])} ${node.op} ${text(node.args[1])})`;
    case "in":
      return `(comparable(${text(node.args[0])}) in dyn(${text(node.args[1])}))`;
    case "call": {
      const [name, values] = node.args;
      const [first] = values;
      if (name !== "has" || first?.op !== ".")
        return EXACT.includes(name) ? `${name}(${list(values)})` : ours(name, values);
      // The library's `has` takes only a chain of names.
      return /^[\w.?]+$/.test(text(first)) ? `has(${text(first)})` : `("${first.args[1]}" in ${text(first.args[0])})`;
    }
    case "rcall": {
      const [name, receiver, values] = node.args;
      const [variable, ...body] = values;
      if (receiver.op === "id" && !names.includes(receiver.args)) return ours(`${receiver.args}.${name}`, values);
      if (EXACT.includes(name)) return `${text(receiver)}.${name}(${list(values)})`;
      if (!MACROS.includes(name) || variable?.op !== "id") return ours(name, [receiver, ...values]);
      const inner = body.map((each) => rewritten(each, [...names, variable.args]));
      return `counted(${text(receiver)}).${name}(${variable.args}, ${inner.join(", ")})`;
    }
    default:
      if ((node.op === "==" || node.op === "!=") && node.args[1].op === "list")
        return `(${ours("equalsList", node.args)} ${node.op} true)`;
      if ((node.op === "==" || node.op === "!=") && node.args[1].op === "value")
        return `(dyn(${text(node.args[0])}) ${node.op} ${text(node.args[1])})`;
      return `(comparable(${text(node.args[0])}) ${node.op} comparable(${text(node.args[1])}))`;
  }
}
