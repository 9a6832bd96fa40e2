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

/** A rule beside its quick test. Functions have many shapes, so reading the test off them would be slow. */
interface Step {
  readonly rule: Rule;
  readonly passes: Rule["passes"];
}

interface Compiled {
  readonly required: readonly string[];
  readonly self: readonly Step[];
  readonly byField: ReadonlyMap<string, readonly Step[]>;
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
  const { required, self, byField, filled } = rules;
  const map = visit.value as Readonly<Record<string, unknown>>;
  const node = Node.of(trial, visit);
  for (let index = 0; index < required.length; index++) {
    const key = required[index] as string;
    if (!isFilled(map[key])) trial.run(isRequired, node.child(key));
  }
  for (let index = 0; index < self.length; index++) {
    const { rule, passes } = self[index] as Step;
    if (!passes?.(map, schema)) trial.run(rule, node);
  }
  for (const key in map) {
    const value = map[key];
    if (value === "" && filled.includes(key)) trial.run(isEmpty, node.child(key));
    const steps = value === null || value === "" ? undefined : byField.get(key);
    for (let index = 0; steps && index < steps.length; index++) {
      const { rule, passes } = steps[index] as Step;
      if (!passes?.(value)) trial.run(rule, node.child(key));
    }
  }
}

/** It is neither absent, nor its type's zero, nor an empty collection. */
export function isFilled(value: unknown): boolean {
  if (!value || typeof value !== "object") return !!value;
  if (Array.isArray(value)) return value.length > 0;
  for (const _ in value) return true;
  return false;
}

function compile({ required = [], fields = {} }: Schema, rules: TypeRules | undefined): Compiled | null {
  if (!rules) return null;
  const entries = Object.entries(rules).map(([key, entry]) => [key, [entry].flat()] as const);
  const declared = entries.filter(([key]) => fields[key]);
  const marked = (mark: Entry) => declared.filter(([, list]) => list.includes(mark)).map(([key]) => key);
  const functions = (list: readonly Entry[]) =>
    list.filter((entry) => typeof entry === "function").map((rule) => ({ rule, passes: rule.passes }));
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
