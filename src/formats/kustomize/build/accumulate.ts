// What one kustomization gathers and does, before the steps that come only at the end of a whole build.
import type { Value } from "../../../plugin/index.ts";
import { get, mapAt, put } from "../../../yaml/values.ts";
import type {
  Action,
  ConfiguredSpec,
  Generator,
  Kustomization,
  Reference,
  Setter,
  UnseenSource,
  Var,
} from "../model.ts";
import { textOf } from "../read/snippets.ts";
import { fused } from "./fused-setters.ts";
import {
  type BuiltObject,
  changed,
  hasHadName,
  isLive,
  isNamedBy,
  type LiveObject,
  nameOf,
  noted,
  withUnmodelled,
} from "./objects.ts";
import { applyPatch } from "./patches.ts";
import { applyReplacement } from "./replacements.ts";
import { selects } from "./selectors.ts";
import { setterOf } from "./setters.ts";

export interface Accumulation {
  readonly objects: readonly BuiltObject[];
  readonly fieldSpecs: readonly ConfiguredSpec[];
  /**
   * How many of those, from the first, displace a wider field spec: those of its first base, or its own if it has no
   * base, and all of them once a component has run.
   */
  readonly mergedSpecs?: number | undefined;
  readonly vars: readonly Var[];
  /** One of the sources that cannot be read. One that `mayConfigure` is preferred. */
  readonly unseen: UnseenSource | undefined;
  /** The setters that `objects` will run when it is first read. */
  readonly backlog?: Backlog | undefined;
}

interface Backlog {
  readonly start: Accumulation;
  readonly setters: readonly Setter[];
  readonly earlier: Backlog | undefined;
}

export const NOTHING: Accumulation = { objects: [], fieldSpecs: [], vars: [], unseen: undefined };

/** Bases that each include the one before twice double the objects with every level. */
const MAX_OBJECTS = 200_000;

/** `baseOf` gives what an included base has accumulated. A component starts from what its includer has so far. */
export function accumulate(
  kustomization: Kustomization,
  baseOf: (base: Kustomization) => Accumulation,
  inherited = NOTHING,
  includers: readonly Kustomization[] = [],
): Accumulation {
  const { resources, generators, components, actions, fieldSpecs, vars } = kustomization;
  const bases = [inherited, ...resources.flatMap((resource) => ("root" in resource ? [baseOf(resource)] : []))];
  const only = inherited === NOTHING && resources.length === 1 ? bases[1] : undefined;
  const addsNothing = [generators, components, fieldSpecs, vars, kustomization.unseen].every(
    ({ length }) => length === 0,
  );
  if (only && addsNothing && only.fieldSpecs.length === 0 && actions.every(isPlainSetter))
    return deferred(only, actions);
  const listed = resources.map((each) =>
    "root" in each ? baseOf(each).objects : [{ origin: each, value: each.value }],
  );
  const unseen = [...bases.flatMap((base) => base.unseen ?? []), ...kustomization.unseen];
  let result: Accumulation = {
    objects: generators.reduce(generate, limited([inherited.objects, ...listed].flat(), kustomization)),
    fieldSpecs: union([...bases.map((base) => base.fieldSpecs), fieldSpecs]),
    mergedSpecs: includers.length > 0 ? inherited.mergedSpecs : (bases[1]?.fieldSpecs ?? fieldSpecs).length,
    vars: union(bases.map((base) => base.vars)),
    unseen: unseen.find(({ mayConfigure }) => mayConfigure) ?? unseen[0],
  };
  const chain = [...includers, kustomization];
  for (const component of components.filter((each) => !chain.includes(each))) {
    result = accumulate(component, baseOf, result, chain);
    result = { ...result, mergedSpecs: result.fieldSpecs.length };
  }
  for (const action of actions) result = { ...result, objects: perform(action, result) };
  return {
    ...result,
    objects: vars.reduce(bindVar, result.objects),
    vars: union([result.vars, vars]),
    backlog: undefined,
  };
}

function isPlainSetter(action: Action): action is Setter {
  return action.type === "setter" && action.specs.length === 0 && !action.plugin;
}

/** Puts off the setters of an overlay that has nothing else, so that those of a whole chain can be run together. */
function deferred(base: Accumulation, setters: readonly Setter[]): Accumulation {
  const { fieldSpecs, vars, unseen } = base;
  const backlog = { start: base.backlog?.start ?? base, setters, earlier: base.backlog };
  let objects: readonly BuiltObject[] | undefined;
  const run = () => {
    const newestFirst: (readonly Setter[])[] = [];
    for (let each: Backlog | undefined = backlog; each; each = each.earlier) newestFirst.push(each.setters);
    const all = fused(newestFirst.reverse().flat());
    return all.reduce(
      (done, setter) => perform(setter, { objects: done, fieldSpecs, vars, unseen }),
      backlog.start.objects,
    );
  };
  return {
    fieldSpecs,
    vars,
    unseen,
    backlog,
    get objects() {
      objects ??= run();
      return objects;
    },
  };
}

function perform(action: Action, { objects, fieldSpecs, mergedSpecs, unseen }: Accumulation): readonly BuiltObject[] {
  const each = (change: (object: LiveObject) => BuiltObject) =>
    objects.map((object) => (isLive(object) ? change(object) : object));
  switch (action.type) {
    case "merge":
    case "json":
      return applyPatch(objects, action);
    case "replacement":
      return applyReplacement(objects, action);
    case "reference":
      return each((object) => withReference(object, action));
    case "unmodelled":
      return each((object) =>
        action.reaches?.(object.value) === false ? object : withUnmodelled(object, action.description),
      );
    case "setter": {
      const set = setterOf(action, fieldSpecs, mergedSpecs);
      const isConfigurable = unseen?.mayConfigure && action.sections.length > 0;
      const gap = isConfigurable ? `the configurations that ${unseen.description} may bring` : undefined;
      return each((object) => withUnmodelled(set(object), gap));
    }
  }
}

export function withReference(object: LiveObject, reference: Reference): LiveObject {
  const { value: target } = reference.target;
  if (!isNamedBy(target, object)) return object;
  return noted(object, reference, selects(target, object.value) ? "applied" : "skipped");
}

function bindVar(objects: readonly BuiltObject[], { name, source }: Var): readonly BuiltObject[] {
  return objects.map((object) => {
    if (!isLive(object) || !isNamedBy(source.target.value, object)) return object;
    // Unlike in a target, a version that is left out matches nothing.
    const hasVersion = textOf(source.target.value, "apiVersion") || textOf(source.target.value, "version");
    if (!hasVersion || !selects(source.target.value, object.value)) return noted(object, source, "skipped");
    return { ...object, vars: [...(object.vars ?? []), name] };
  });
}

function generate(
  objects: readonly BuiltObject[],
  { object: origin, behavior, addsHash }: Generator,
): readonly BuiltObject[] {
  const wanted = nameOf(origin.value);
  const isExisting = (object: BuiltObject): object is LiveObject =>
    isLive(object) &&
    hasHadName(
      object,
      ({ kind, name, namespace }) => kind === wanted.kind && name === wanted.name && namespace === wanted.namespace,
    );
  const existing = /^(?:merge|replace)$/.test(behavior) ? objects.find(isExisting) : undefined;
  if (!existing) return [...objects, { origin, value: origin.value, isGenerated: true, addsHash }];
  const change = (old: Value) =>
    [["data"], ["metadata", "labels"], ["metadata", "annotations"]].reduce((result, path) => {
      const kept = behavior === "replace" && path[0] === "data" ? undefined : get(old, ...path);
      const added = get(origin.value, ...path);
      return put(result, path, kept && added ? { ...mapAt(kept), ...mapAt(added) } : (added ?? kept));
    }, old);
  const merged = { ...changed(existing, undefined, change), addsHash: existing.addsHash === true && addsHash };
  return objects.map((object) => (object === existing ? merged : object));
}

function limited(objects: readonly BuiltObject[], { file }: Kustomization): readonly BuiltObject[] {
  if (objects.length <= MAX_OBJECTS) return objects;
  const oneOfEach = new Map(objects.map((object) => [object.origin, object]));
  return Array.from(oneOfEach.values(), (object) => withUnmodelled(object, `a build as large as that of ${file}`));
}

/** A list that is the only one with items is shared, not copied. */
function union<T>(lists: readonly (readonly T[])[]): readonly T[] {
  const filled = lists.filter(({ length }) => length > 0);
  return filled.length > 1 ? [...new Set(filled.flat())] : (filled[0] ?? []);
}
