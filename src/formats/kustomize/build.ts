// As much of `kustomize build` as a migration can affect. Each object keeps the actions that can reach it, so that it
// can be built again from changed pieces without the rest of its tree.
import type { Value } from "../../plugin/index.ts";
import { get, stringAt } from "../../yaml/values.ts";
import { applyJsonPatch } from "./json-patch.ts";
import { type Action, type Aimed, asWritten, type Content, type Kustomization, type Piece } from "./model.ts";
import { type Name, nameOf, selectsContent, selectsName } from "./selectors.ts";
import { applyNamespace, applyStamp } from "./stamps.ts";
import { applyMergePatch } from "./strategic-merge.ts";

export interface Step {
  readonly action: Action;
  readonly before: Value;
  readonly result: "applied" | "skipped" | "failed";
}

export interface Run {
  readonly steps: readonly Step[];
  /** Undefined once a patch has deleted the object. */
  readonly value: Value | undefined;
}

/** One manifest on its way through the build of one kustomization. */
export interface Trace extends Run {
  readonly origin: Piece;
  readonly root: Kustomization;
  /** No other kustomization includes the root. */
  readonly leaf: boolean;
}

interface Built extends Run {
  readonly origin: Piece;
  readonly names: readonly Name[];
}

export function traceAll(kustomizations: readonly Kustomization[]): Trace[] {
  const included = new Set(kustomizations.flatMap(({ inputs }) => inputs));
  const builds = new Map<Kustomization, Built[]>();

  function build(kustomization: Kustomization, inherited: readonly Built[]): Built[] {
    const known = builds.get(kustomization);
    if (known) return known;
    let objects = [...inherited];
    for (const input of kustomization.inputs) {
      if ("value" in input)
        objects.push({ origin: input, value: input.value, steps: [], names: [nameOf(input.value)] });
      else objects = input.component ? build(input, objects) : objects.concat(build(input, []));
    }
    objects = kustomization.actions.reduce(perform, objects);
    if (!kustomization.component) builds.set(kustomization, objects);
    return objects;
  }

  return kustomizations.flatMap((root) => {
    const leaf = !included.has(root);
    if (root.component && !leaf) return [];
    const fieldSpecs = [...reachedFrom(root)].flatMap((kustomization) => kustomization.fieldSpecs);
    return fieldSpecs.reduce(perform, build(root, [])).map((built) => ({ ...built, root, leaf }));
  });
}

/** A kustomization and all that it includes. */
function reachedFrom(root: Kustomization): Set<Kustomization> {
  const reached = new Set([root]);
  for (const { inputs } of reached) for (const input of inputs) if ("inputs" in input) reached.add(input);
  return reached;
}

/** A source of its objects that cannot be read, its own or that of anything it includes. */
export function unseenIn(root: Kustomization): string | undefined {
  return [...reachedFrom(root)].find((each) => each.unseen)?.unseen;
}

/** Builds the object again. The steps correspond to those of the trace. */
export function replay(trace: Trace, content: Content): Run {
  const start: Run = { value: content(trace.origin), steps: [] };
  return trace.steps.reduce((run, { action }) => advance(run, action, content), start);
}

function perform(objects: Built[], action: Action): Built[] {
  const reached = "target" in action ? new Set(aimedAt(objects, action)) : undefined;
  return objects.map((built) => {
    if (reached && !reached.has(built)) return built;
    const { value, steps } = advance(built, action, asWritten);
    const current = built.names.at(-1) as Name;
    if (action.type === "rename") {
      const name = {
        name: action.prefix + current.name + action.suffix,
        namespace: action.namespace ?? current.namespace,
      };
      return { ...built, ...(steps.at(-1)?.before !== value && { value, steps }), names: [...built.names, name] };
    }
    const { name } = nameOf(value ?? null);
    const renamed = name !== nameOf(built.value ?? null).name;
    return { ...built, value, steps, names: renamed ? [...built.names, { ...current, name }] : built.names };
  });
}

/** The objects that an action would reach if they had the right version. */
function aimedAt(objects: readonly Built[], action: Aimed): Built[] {
  const { target } = action;
  if (target) return objects.filter(({ value, names }) => value && selectsName(target.value, value, names));
  const patch = action.type === "merge" ? action.patch.value : null;
  const { name, namespace } = nameOf(patch);
  const named = objects.filter(
    ({ value, names }) => get(value, "kind") === get(patch, "kind") && names.some((other) => other.name === name),
  );
  const exact = named.filter(({ names }) => names.some((other) => other.namespace === namespace));
  return exact.length > 0 ? exact : named;
}

function advance({ value: before, steps }: Run, action: Action, content: Content): Run {
  if (before === undefined) return { value: before, steps };
  const done = (value: Value | undefined, result: Step["result"] = "applied") => ({
    value,
    steps: [...steps, { action, before, result }],
  });
  if (action.type === "rename") return done(applyNamespace(before, action));
  if (!("target" in action)) return done(applyStamp(before, action));
  if (action.target && !selectsContent(content(action.target), before)) return done(before, "skipped");
  if (action.type === "reference") return done(before);
  const patch = content(action.patch);
  if (action.type === "json") {
    const patched = applyJsonPatch(before, patch);
    return patched ? done(patched) : done(before, "failed");
  }
  const matches = action.target || stringAt(patch, "apiVersion") === stringAt(before, "apiVersion");
  return matches ? done(applyMergePatch(before, patch)) : done(before, "skipped");
}
