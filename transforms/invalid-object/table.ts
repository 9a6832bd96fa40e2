// The notation of the rules, and how they are run.
import type { Schema } from "../../src/plugin/index.ts";
import type { Visit } from "../shared/schema-walk.ts";
import { Node, type Rule, type Trial } from "./node.ts";

/**
 * `required`: the field must be set. Those that the schema marks so need no entry, and `optional` lifts a mark that
 * the server does not enforce. `filled`: it may be left out, but not be the empty string.
 */
type Entry = Rule | "required" | "optional" | "filled";

/** By field. A field's rules run only where it is written and not empty. Those under `self` judge the whole map. */
export type TypeRules = Readonly<Record<string, Entry | readonly Entry[]>>;

/** By the name of the schema's type. A type that is not listed is not judged. */
export type Table = Readonly<Record<string, TypeRules>>;

interface Compiled {
  readonly required: readonly string[];
  readonly self: readonly Rule[];
  readonly byField: ReadonlyMap<string, readonly Rule[]>;
  readonly filled: readonly string[];
}

const compiled = new WeakMap<Schema, Compiled | null>();

/** `rulesFor` must always give one schema the same rules. */
export function judgeMap(visit: Visit, trial: Trial, rulesFor: (type: string) => TypeRules | undefined): void {
  const schema = visit.schema as Schema;
  let rules = compiled.get(schema);
  if (rules === undefined) {
    rules = compile(schema, rulesFor(schema.name ?? ""));
    compiled.set(schema, rules);
  }
  if (!rules) return;
  const map = visit.value as Readonly<Record<string, unknown>>;
  const node = Node.of(trial, visit);
  for (const key of rules.required) {
    const value = map[key];
    if (!value || (typeof value === "object" && !hasEntries(value))) trial.run(isRequired, node.child(key));
  }
  for (const rule of rules.self) trial.run(rule, node);
  for (const key in map) {
    const value = map[key];
    if (value === "" && rules.filled.includes(key)) trial.run(isEmpty, node.child(key));
    const own = rules.byField.get(key);
    if (own && value !== null && value !== "")
      for (const rule of own) if (!rule.passes?.(value)) trial.run(rule, node.child(key));
  }
}

function hasEntries(collection: object): boolean {
  if (Array.isArray(collection)) return collection.length > 0;
  for (const _ in collection) return true;
  return false;
}

function compile({ required = [], fields = {} }: Schema, rules: TypeRules | undefined): Compiled | null {
  if (!rules) return null;
  const entries = Object.entries(rules).map(([key, entry]) => [key, [entry].flat()] as const);
  const declared = entries.filter(([key]) => fields[key]);
  const marked = (mark: Entry) => declared.filter(([, list]) => list.includes(mark)).map(([key]) => key);
  const functions = (list: readonly Entry[]) => list.filter((entry) => typeof entry === "function");
  const optional = marked("optional");
  return {
    required: [...new Set([...required, ...marked("required")])].filter((key) => !optional.includes(key)),
    filled: marked("filled"),
    self: functions([rules.self ?? []].flat()),
    byField: new Map(
      declared.map(([key, list]) => [key, functions(list)] as const).filter(([, list]) => list.length > 0),
    ),
  };
}

export function isRequired(node: Node): void {
  if (node.isSet) return;
  const { key, label, outer, schema } = node;
  const choices = schema?.enum ? `one of ${schema.enum.filter(Boolean).join(", ")}` : "a value";
  if (node.exists) node.refuse("required", `${label} is empty, but the cluster requires it. Give it ${choices}.`);
  else node.refuse("required", `${outer.label} has no ${key}, which the cluster requires. Add it.`);
}

function isEmpty(node: Node): void {
  node.refuse("required", `${node.label} may not be an empty string. Give it a value, or remove it.`);
}
