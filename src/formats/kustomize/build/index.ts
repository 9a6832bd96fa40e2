// A model of `kustomize build`, which the cluster tests hold to the real program.
import type { Value } from "../../../plugin/index.ts";
import { get, listAt, mapAt, put } from "../../../yaml/values.ts";
import { type ConfiguredSpec, includedBy, type Kustomization, type UnseenSource } from "../model.ts";
import { settingOf } from "../read/snippets.ts";
import { type Accumulation, accumulate, NOTHING, withReference } from "./accumulate.ts";
import { specsIn } from "./field-specs.ts";
import { referenceResolver } from "./name-references.ts";
import {
  type BuiltObject,
  changed,
  isLive,
  type LiveObject,
  nameOf,
  withNameRemembered,
  withUnmodelled,
} from "./objects.ts";
import { varResolver } from "./vars.ts";

export interface Build {
  readonly kustomization: Kustomization;
  /** No other kustomization includes it, so it is what gets deployed. */
  readonly isLeaf: boolean;
  /**
   * All objects of a leaf. Of a base, only those that it lists or patches: the others were judged where that was done,
   * and judging them again at every level would make a long chain of overlays quadratic.
   */
  readonly objects: readonly BuiltObject[];
  readonly fieldSpecs: readonly ConfiguredSpec[];
  readonly varNames: readonly string[];
  readonly unseen: UnseenSource | undefined;
}

/** Stands for the hash that Kustomize adds to a generated name. */
const HASH_SUFFIX = "-0000000000";
const MANAGED_BY = ["metadata", "labels", "app.kubernetes.io/managed-by"];

/** A component is built only as part of what includes it. `inFull` gives the bases all their objects too. */
export function buildTree(kustomizations: readonly Kustomization[], inFull = false): Build[] {
  const builds: Build[] = [];
  visitTree(kustomizations, (kustomization, accumulation, isLeaf) => {
    const { fieldSpecs, unseen } = accumulation;
    const wanted = isLeaf || inFull ? accumulation.objects : ownObjects(kustomization, accumulation);
    const objects = wanted.length > 0 ? wanted.map(finisher(kustomization, accumulation)) : [];
    const varNames = objects.length > 0 ? accumulation.vars.map(({ name }) => name) : [];
    builds.push({ kustomization, isLeaf, objects, fieldSpecs, varNames, unseen });
  });
  return builds;
}

/** Visits each kustomization after all that it includes. */
export function visitTree(
  kustomizations: readonly Kustomization[],
  visit: (kustomization: Kustomization, accumulation: Accumulation, isLeaf: boolean) => void,
): void {
  const included = new Set(kustomizations.flatMap(includedBy));
  const order = basesFirst(kustomizations).filter((each) => !(each.isComponent && included.has(each)));
  const lastUser = new Map(order.flatMap((user) => basesOf(user).map((base) => [base, user])));
  const firstUser = new Map(order.toReversed().flatMap((user) => basesOf(user).map((base) => [base, user])));
  const accumulated = new Map<Kustomization, Accumulation>();
  for (const kustomization of order) {
    // In a circle of bases, the last finds nothing in the first.
    const accumulation = accumulate(kustomization, (base) => accumulated.get(base) ?? NOTHING);
    visit(kustomization, accumulation, !included.has(kustomization));
    // What several overlays share is built now, and only once.
    const isShared = firstUser.get(kustomization) !== lastUser.get(kustomization);
    if (included.has(kustomization))
      accumulated.set(kustomization, isShared ? { ...accumulation, backlog: undefined } : accumulation);
    for (const base of basesOf(kustomization)) if (lastUser.get(base) === kustomization) accumulated.delete(base);
  }
}

/** Does to an object what Kustomize does at the end of a build: name hashes, name references and vars. */
export function finisher({ root }: Kustomization, accumulation: Accumulation): (object: BuiltObject) => BuiltObject {
  const { fieldSpecs, mergedSpecs, vars, unseen } = accumulation;
  const live = accumulation.objects.filter(isLive);
  const resolveNames = referenceResolver(live.map(withHash), specsIn("nameReference", fieldSpecs));
  const named = (object: LiveObject) => resolveNames(withHash(object));
  const resolveVars = varResolver(live, vars, specsIn("varReference", fieldSpecs, mergedSpecs), named);
  const references = fieldSpecs.flatMap((spec) => spec.references ?? []);
  const addsLabel = listAt(settingOf(root.value, "buildMetadata")).includes("managedByLabel");

  return (start) => {
    if (!isLive(start)) return start;
    let object = references.reduce(withReference, resolveVars(named(start)));
    if (unseen?.mayConfigure && JSON.stringify(object.value).includes("$("))
      object = withUnmodelled(object, `the vars that ${unseen.description} may bring`);
    return changed(object, undefined, (value) =>
      withTextAnnotations(addsLabel ? put(value, MANAGED_BY, "kustomize") : value),
    );
  };
}

/** Kustomize uses such an object during the build and leaves it out of the result. */
export function isLocalConfig({ value }: BuiltObject): boolean {
  const mark = get(value, "metadata", "annotations", "config.kubernetes.io/local-config");
  return mark !== undefined && String(mark) !== "false";
}

function withTextAnnotations(object: Value): Value {
  const others = Object.entries(mapAt(object, "metadata", "annotations")).filter(
    ([, value]) => typeof value !== "string",
  );
  return others.reduce(
    (result, [key, value]) => put(result, ["metadata", "annotations", key], String(value ?? "")),
    object,
  );
}

function withHash(object: LiveObject): LiveObject {
  if (!object.addsHash) return object;
  const change = (value: Value) => put(value, ["metadata", "name"], nameOf(value).name + HASH_SUFFIX);
  return changed(withNameRemembered(object), undefined, change) as LiveObject;
}

function ownObjects({ resources, actions, vars }: Kustomization, accumulation: Accumulation): BuiltObject[] {
  if (accumulation.backlog) return [];
  const listed = new Set<unknown>(resources);
  const aimed = new Set<unknown>(
    actions.flatMap((action): unknown[] => {
      if (action.type === "replacement") return action.targets.map(({ select }) => select);
      return action.type === "merge" || action.type === "json" ? [action] : [];
    }),
  );
  const isPatched = ({ lastStep }: BuiltObject) => {
    // Its own steps are the last ones. A replacement takes one for its source and one for each target.
    let left = actions.length + aimed.size + vars.length;
    for (let step = lastStep; step && left-- > 0; step = step.previous) if (aimed.has(step.action)) return true;
    return false;
  };
  return accumulation.objects.filter((object) => listed.has(object.origin) || (aimed.size > 0 && isPatched(object)));
}

/** Its bases, and those of its components. */
export function basesOf(kustomization: Kustomization): Kustomization[] {
  const reached = new Set([kustomization]);
  for (const { components } of reached) for (const component of components) reached.add(component);
  return [...reached].flatMap(({ resources }) => resources.filter((resource) => "root" in resource));
}

/** A depth-first order, without the recursion that a long chain would overflow. */
function basesFirst(kustomizations: readonly Kustomization[]): Kustomization[] {
  const order = new Set<Kustomization>();
  const entered = new Set<Kustomization>();
  const stack = kustomizations.toReversed().map((kustomization) => ({ kustomization, isReady: false }));
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { kustomization, isReady } = top;
    if (isReady) order.add(kustomization);
    if (entered.has(kustomization)) continue;
    entered.add(kustomization);
    stack.push({ kustomization, isReady: true });
    for (const base of includedBy(kustomization).reverse()) stack.push({ kustomization: base, isReady: false });
  }
  return [...order];
}
