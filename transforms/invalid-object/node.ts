// What a rule sees: plain values, and a record of which it read. A fault is reported only if all of those are certain.

import type { Cluster, Edit, Field, Schema, Value } from "../../src/plugin/index.ts";
import { labelOf } from "../shared/paths.ts";
import { fieldAt, type Visit } from "../shared/schema-walk.ts";
import type { ValueMap } from "../shared/values.ts";
import type { CheckName } from "./checks.ts";

export interface Rule {
  (node: Node): unknown;
  /** A quick test of a plain value. Where it passes, the rule need not be run. A rule for a whole map gets its schema. */
  passes?: ((value: unknown, schema?: Schema) => boolean) | undefined;
}

/** Gives a rule its quick test. */
export function unless(passes: Rule["passes"], rule: Rule): Rule {
  rule.passes = passes;
  return rule;
}

export interface Fix {
  readonly safe?: (field: Field) => Edit[];
  readonly unsafe?: (field: Field) => Edit[];
  readonly notes?: readonly string[];
  readonly at?: "key";
  readonly severity?: "warning";
}

export interface Fault extends Fix {
  readonly node: Node;
  readonly check: CheckName;
  readonly message: string;
}

export const LONGEST_SHOWN = 60;

/** One run of the rules over one object. */
export class Trial {
  readonly faults: Fault[] = [];
  /** What the running rule has read, of which the first `proven` are known to be certain. */
  readonly reads: Node[] = [];
  private proven = 0;

  constructor(
    readonly cluster: Cluster,
    private readonly isCertain: (read: Node, faulty: Node) => boolean,
  ) {}

  /** What one rule reads does not cast doubt on the next. */
  run(rule: Rule, node: Node): void {
    const { length } = this.reads;
    this.reads.push(node);
    rule(node);
    while (this.reads.length > length) this.reads.pop();
    if (this.proven > length) this.proven = length;
  }

  add(fault: Fault): void {
    const { reads } = this;
    while (this.proven < reads.length && this.isCertain(reads[this.proven] as Node, fault.node)) this.proven++;
    if (this.proven === reads.length && this.isCertain(fault.node, fault.node)) this.faults.push(fault);
  }
}

export class Node implements Visit {
  field: Field | undefined = undefined;
  /** A rule relied on which entries it has. */
  isCounted = false;

  constructor(
    private readonly trial: Trial,
    readonly parent: Visit | undefined,
    readonly key: string | number,
    readonly value: Value | undefined,
    readonly schema: Schema | undefined,
  ) {}

  static of(trial: Trial, { parent, key, value, schema, field }: Visit): Node {
    const node = new Node(trial, parent, key, value, schema);
    node.field = field;
    return node;
  }

  /** The map or list that holds it. */
  get outer(): Node {
    return Node.of(this.trial, this.parent as Visit);
  }

  get root(): Node {
    let visit: Visit = this;
    while (visit.parent) visit = visit.parent;
    return visit === this ? this : Node.of(this.trial, visit);
  }

  /** The nearest map of this type that holds it. */
  within(type: string): Node | undefined {
    let visit = this.parent;
    while (visit && visit.schema?.name !== type) visit = visit.parent;
    return visit && Node.of(this.trial, visit);
  }

  since(release: string): boolean {
    return this.trial.cluster.atLeast(release);
  }

  /** A key that the target does not have is absent, as the server drops it. */
  at(...keys: readonly string[]): Node {
    let node: Node = this;
    for (let index = 0; index < keys.length; index++) node = node.child(keys[index] as string);
    this.trial.reads.push(node);
    return node;
  }

  /** Another field of the same map. */
  beside(...keys: readonly string[]): Node {
    return this.outer.at(...keys);
  }

  /** The string, or the empty one that the server sees in its absence. */
  get text(): string {
    return typeof this.value === "string" ? this.value : "";
  }

  get number(): number | undefined {
    return typeof this.value === "number" ? this.value : undefined;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  /** It is written with no value. The server reads a quantity like that as 0. */
  get isNull(): boolean {
    return (this.parent?.value as ValueMap | undefined)?.[this.key] === null;
  }

  /** The server can tell it from a field that is left out. */
  get isSet(): boolean {
    const { value } = this;
    if (typeof value !== "object") return value !== undefined && value !== "";
    return !!this.schema?.fields || this.size > 0;
  }

  get size(): number {
    this.isCounted = true;
    return Array.isArray(this.value) ? this.value.length : this.keys().length;
  }

  /** A map's keys, or a list's indexes. */
  keys(): string[] {
    this.isCounted = true;
    return typeof this.value === "object" ? Object.keys(this.value as ValueMap) : [];
  }

  /** A list's items, or a map's values. */
  children(): Node[] {
    this.isCounted = true;
    const children = this.uncounted();
    for (const child of children) this.trial.reads.push(child);
    return children;
  }

  /** Judges each item or value by itself. */
  each(rule: Rule): void {
    const children = this.uncounted();
    for (let index = 0; index < children.length; index++) (children[index] as Node).judge(rule);
  }

  /** Judges it by itself, so that what the rule reads casts no doubt on what follows. */
  judge(rule: Rule): void {
    if (!rule.passes?.(this.value)) this.trial.run(rule, this);
  }

  /** Reports a fault that rests on these nodes, which were reached through `child` and so are not on record. */
  given(nodes: readonly Node[], rule: Rule): void {
    this.judge((node) => {
      this.trial.reads.push(...nodes);
      rule(node);
    });
  }

  /** Its name in a message: `image`, `containers[0]` or `metadata.name`. */
  get label(): string {
    return this.parent ? labelOf(this) : `This ${this.schema?.name}`;
  }

  /** Its value in a message, unless that came from a variable and may be a secret. */
  get shown(): string {
    if (fieldAt(this).substituted) return "the value of a variable";
    const { value = "" } = this;
    if (typeof value !== "string") return String(value);
    return JSON.stringify(value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}…` : value);
  }

  refuse(check: CheckName, message: string, fix?: Fix): void {
    this.trial.add({ node: this, check, message, ...fix });
  }

  /** Like `at`, but not on record. */
  child(key: string | number): Node {
    const { value, schema } = this;
    const fields = schema?.fields;
    const own = typeof key === "number" ? schema?.items : (fields?.[key] ?? schema?.values);
    // A declared field is never one that every object inherits.
    const has = typeof value === "object" && (fields ? own : Object.hasOwn(value as ValueMap, key));
    return new Node(this.trial, this, key, has ? ((value as ValueMap)[key] ?? undefined) : undefined, own);
  }

  private uncounted(): Node[] {
    const { value } = this;
    const children: Node[] = [];
    if (Array.isArray(value)) while (children.length < value.length) children.push(this.child(children.length));
    else if (typeof value === "object") for (const key in value) children.push(this.child(key));
    return children;
  }
}
