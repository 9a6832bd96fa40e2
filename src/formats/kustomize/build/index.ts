// A model of `kustomize build`, which the cluster tests compare with the real program.
import { type ConfiguredSpec, includedBy, type Kustomization, type UnseenSource } from "../model.ts";
import { type Accumulation, accumulate, NOTHING } from "./accumulate.ts";
import { finisher } from "./finish.ts";
import type { BuiltObject } from "./objects.ts";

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
