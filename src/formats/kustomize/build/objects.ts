// An object on its way through a build. Each step shares all before it, so a chain of overlays costs one step each.
import type { Path, Value } from "../../../plugin/index.ts";
import { get, stringAt } from "../../../yaml/values.ts";
import type { Action } from "../model.ts";
import type { Snippet } from "../read/snippets.ts";
import { allows } from "./selectors.ts";

export interface BuiltObject {
  /** Its manifest, or the entry of its generator. */
  readonly origin: Snippet;
  readonly isGenerated?: boolean;
  readonly addsHash?: boolean;
  /** Undefined once a patch has deleted it. */
  readonly value: Value | undefined;
  readonly lastStep?: Step | undefined;
  /** The names that Kustomize remembers for it, newest first. References follow only these. */
  readonly formerName?: FormerName | undefined;
  /** The oldest of them. */
  readonly firstName?: Name | undefined;
  /** The vars that take their value from it. */
  readonly vars?: readonly string[];
  /** Each holds the fields that one label or annotation created. Kustomize may change them all when it changes one. */
  readonly twins?: readonly (readonly Path[])[] | undefined;
  /** The first thing that reaches it and that the model does not cover. */
  readonly unmodelled?: string | undefined;
}

export type LiveObject = BuiltObject & { readonly value: Value };

export interface Name {
  readonly kind: string;
  readonly name: string;
  /** `default` if it has none. */
  readonly namespace: string;
}

interface FormerName extends Name {
  readonly older: FormerName | undefined;
}

export interface Step {
  /** Undefined for what Kustomize does unasked at the end of a build. */
  readonly action: Action | undefined;
  /** `skipped`: the action names the object, but its version or labels do not match. */
  readonly outcome: "applied" | "skipped" | "failed";
  readonly before: Value;
  readonly after: Value | undefined;
  /** Does the same to another value. */
  readonly change: Change;
  /** The origins of the other objects that it took a name or a value from. */
  readonly reads: readonly Snippet[];
  readonly previous: Step | undefined;
}

export const FAILED = Symbol("the build fails");

/** Gives undefined to delete the object. */
export type Change = (value: Value) => Value | undefined | typeof FAILED;

const CLUSTER_SCOPED = new Set(
  `APIService CSIDriver CSINode CertificateSigningRequest ClusterRole ClusterRoleBinding ComponentStatus
  CustomResourceDefinition FlowSchema IngressClass MutatingWebhookConfiguration Namespace Node PersistentVolume
  PodSecurityPolicy PriorityClass PriorityLevelConfiguration RuntimeClass StorageClass ValidatingWebhookConfiguration
  VolumeAttachment`.split(/\s+/),
);

export function isClusterScoped(kind: string): boolean {
  return CLUSTER_SCOPED.has(kind);
}

export function isLive(object: BuiltObject): object is LiveObject {
  return object.value !== undefined;
}

/** Kustomize uses such an object during the build and leaves it out of the result. */
export function isLocalConfig({ value }: BuiltObject): boolean {
  const mark = get(value, "metadata", "annotations", "config.kubernetes.io/local-config");
  return mark !== undefined && String(mark) !== "false";
}

export function nameOf(object: Value | undefined): Name {
  return {
    kind: stringAt(object, "kind") ?? "",
    name: String(get(object, "metadata", "name") ?? ""),
    namespace: stringAt(object, "metadata", "namespace") || "default",
  };
}

export function changed(
  object: LiveObject,
  action: Action | undefined,
  change: Change,
  reads: readonly Snippet[] = [],
): BuiltObject {
  const { value: before, lastStep: previous } = object;
  const result = change(before);
  const [after, outcome] = result === FAILED ? [before, "failed" as const] : [result, "applied" as const];
  const lastStep = { action, outcome, before, after, change, reads, previous };
  // A JSON patch works on a copy, in which no field has a twin.
  const twins = action?.type === "json" ? undefined : object.twins;
  const isSplit = (paths: readonly Path[]) =>
    new Set(paths.map((path) => get(after, ...path) ?? get(before, ...path))).size > 1;
  const split = after === before ? undefined : twins?.find(isSplit)?.[0]?.at(-1);
  const gap = split && `a change to only some of the fields that were given ${split} together`;
  return withUnmodelled({ ...object, value: after, lastStep, twins }, gap || undefined);
}

/** Records an action that leaves the object as it is. */
export function noted(object: LiveObject, action: Action, outcome: Step["outcome"]): LiveObject {
  const { value, lastStep: previous } = object;
  const step = { action, outcome, before: value, after: value, change: (same: Value) => same, reads: [], previous };
  return { ...object, lastStep: step };
}

export function withUnmodelled<T extends BuiltObject>(object: T, description: string | undefined): T {
  return object.unmodelled || !description ? object : { ...object, unmodelled: description };
}

/** Kustomize does this before each step that may rename. */
export function withNameRemembered(object: LiveObject): LiveObject {
  const name = nameOf(object.value);
  const { formerName: older } = object;
  if (older?.name === name.name && older.namespace === name.namespace && older.kind === name.kind) return object;
  return { ...object, formerName: { ...name, older }, firstName: object.firstName ?? name };
}

export function formerNames({ formerName }: BuiltObject): Name[] {
  const names: Name[] = [];
  for (let each = formerName; each; each = each.older) names.push(each);
  return names;
}

/** Whether its name, now or at any time before, passes the test. */
export function hasHadName(object: BuiltObject, test: (name: Name) => boolean): boolean {
  return (
    test(nameOf(object.value)) || (!!object.firstName && (test(object.firstName) || formerNames(object).some(test)))
  );
}

/** Whether a selector's kind, name and namespace fit the object, at some time of the build. */
export function isNamedBy(selector: Value, object: BuiltObject): boolean {
  return (
    allows(selector, "kind", nameOf(object.value).kind) &&
    hasHadName(
      object,
      ({ name, namespace }) => allows(selector, "name", name) && allows(selector, "namespace", namespace),
    )
  );
}

/** Oldest first. */
export function stepsOf({ lastStep }: BuiltObject): Step[] {
  const steps: Step[] = [];
  for (let step = lastStep; step; step = step.previous) steps.push(step);
  return steps.reverse();
}

/** What the same steps make of another manifest. */
export function rebuilt(object: BuiltObject, manifest: Value): Value {
  return stepsOf(object).reduce<Value>((value, { change }) => {
    const result = change(value);
    return result === FAILED || result === undefined ? value : result;
  }, manifest);
}

/** The files of the patches and replacements that change an object. */
export function changersOf(object: BuiltObject): string[] {
  const files = stepsOf(object).flatMap(({ action, before, after }) => {
    if (before === after || !action || !("target" in action)) return [];
    return action.type === "reference" ? action.target.file : action.patch.file;
  });
  return [...new Set(files)];
}
