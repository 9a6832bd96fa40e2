// Compares each object that the fixed files build with the fix of the object that the original files built.
import { remembered } from "../../../text/remembered.ts";
import { difference, equal, get, spellPath, stringAt } from "../../../yaml/values.ts";
import { specsIn } from "../build/field-specs.ts";
import type { Build } from "../build/index.ts";
import { namesReferredTo } from "../build/name-references.ts";
import { type BuiltObject, isLive, type LiveObject, nameOf, type Step, stepsOf } from "../build/objects.ts";
import { idOf, textOf } from "../read/snippets.ts";
import type { Outcome } from "./attempt.ts";
import type { Previewer } from "./preview.ts";

/** One object in one build, before and after the fixes. */
export interface Pair {
  readonly oldBuild: Build;
  readonly newBuild: Build;
  readonly before: BuiltObject;
  /** Undefined if a fix removed it. */
  readonly after: BuiltObject | undefined;
  /** The objects that its fixes added, and the check that did. */
  readonly added: readonly BuiltObject[];
  readonly check: string | undefined;
}

/**
 * From mild to grave:
 * - `base`: only a base goes wrong, when it is built without its overlays.
 * - `differs`: the cluster takes the result, but it differs.
 * - `refused`: the cluster refuses it.
 * - `breaks`: the build fails, or a patch stops applying.
 */
export const LEVELS = ["base", "differs", "refused", "breaks"] as const;

export interface Fault {
  readonly pair: Pair;
  readonly level: (typeof LEVELS)[number];
  /** A clause, such as "spec.replicas would differ in the build of prod/kustomization.yaml". */
  readonly cause: string;
  /** It may only come from leaving out an unsafe move of the object or of a patch. */
  readonly waits?: boolean;
}

export function pairsOf(
  oldBuilds: readonly Build[],
  newBuilds: readonly Build[],
  outcomes: ReadonlyMap<string, Outcome>,
): Pair[] {
  const byFile = new Map(newBuilds.map((build) => [build.kustomization.file, build]));
  return oldBuilds.flatMap((oldBuild) => {
    const newBuild = byFile.get(oldBuild.kustomization.file);
    if (!newBuild) return [];
    // A build may hold several copies of one manifest, which come in the same order both times.
    const copies = new Map<string, BuiltObject[]>();
    for (const object of newBuild.objects) remembered(copies, idOf(object.origin), () => []).push(object);
    const next = (id: string) => copies.get(id)?.shift();
    return oldBuild.objects.flatMap((before): Pair[] => {
      const id = idOf(before.origin);
      const outcome = outcomes.get(id);
      const newId = outcome ? outcome.manifest && idOf(outcome.manifest) : id;
      const after = newId === undefined ? undefined : next(newId);
      const added = outcome?.added.flatMap((origin) => next(idOf(origin)) ?? []) ?? [];
      return after || newId === undefined ? [{ oldBuild, newBuild, before, after, added, check: outcome?.check }] : [];
    });
  });
}

export function faultOf(pair: Pair, preview: Previewer): Fault | undefined {
  const { oldBuild, newBuild, before, after } = pair;
  const build = `the build of ${oldBuild.kustomization.file}`;
  const fault = (level: Fault["level"], cause: string) => ({ pair, level, cause });
  // The steps of a base are among those of its overlays.
  const shift = oldBuild.isLeaf ? shiftedStep(pair) : undefined;
  if (shift?.stops) return fault("breaks", `${shift.what} would stop applying to it in ${build}`);
  if (shift) return fault("differs", `${shift.what} would start to apply to it in ${build}`);
  if (after?.unmodelled && !before.unmodelled) return fault("differs", `${build} would depend on ${after.unmodelled}`);
  if (!isLive(before) || (after && equal(before.value, after.value))) return undefined;

  const expected = preview(before.value, oldBuild);
  if (!after || !isLive(after))
    return expected.value === undefined ? undefined : fault("differs", `${build} still has use for it`);
  const actual = preview(after.value, newBuild);
  const hasMoved = stringAt(before.value, "apiVersion") !== stringAt(after.value, "apiVersion");
  if (hasMoved && hasNamesake(after, newBuild))
    return fault("breaks", `${build} would hold two objects of this version, kind and name, which Kustomize refuses`);
  const mover = expected.findings.find(({ movesTo }) => movesTo);
  const refusal = actual.findings.find(
    ({ severity, check, transform }) =>
      severity === "error" &&
      ((hasMoved && transform === mover?.transform) || !expected.findings.some((old) => old.check === check)),
  );
  const path = refusal
    ? (difference(after.value, actual.value) ?? actual.pathOf(refusal))
    : difference(expected.value, actual.value);
  if (!path) {
    const reference = newReference(pair, before, after);
    return reference
      ? fault("differs", `${oldBuild.unseen?.description} may rename the ${reference} in ${build}`)
      : undefined;
  }
  const field = spellPath(path) || "the object";
  const cause = refusal ? `the cluster would refuse ${field} in ${build}` : `${field} would differ in ${build}`;
  return fault(!oldBuild.isLeaf ? "base" : refusal ? "refused" : "differs", cause);
}

/** A patch, replacement or var that applied to the object and no longer does, or a patch that does only now. */
function shiftedStep({ before, after, newBuild, added }: Pair): { what: string; stops: boolean } | undefined {
  const counts = new Map<string, number>();
  const count = (steps: readonly Step[], by: number) => {
    for (const step of steps) {
      const what = step.outcome === "applied" ? describe(step) : undefined;
      if (what) counts.set(what, (counts.get(what) ?? 0) + by);
    }
  };
  const [old, fresh] = [stepsOf(before), after ? stepsOf(after) : []];
  // A var that has become a replacement is not missed, and nor is a patch that can do without a removed object.
  const isGone = (step: Step) => isVar(step) && !before.vars?.some((name) => newBuild.varNames.includes(name));
  count(
    old.filter((step) => !isGone(step) && (after || added.length > 0 || needsItsObject(step))),
    -1,
  );
  count(fresh, 1);
  const [stopped] = [...counts].find(([, difference]) => difference < 0) ?? [];
  if (stopped) return { what: stopped, stops: true };
  const failures = (steps: readonly Step[]) => steps.filter(({ outcome }) => outcome === "failed");
  const failure = failures(fresh).length > failures(old).length ? failures(fresh).at(-1) : undefined;
  if (failure) return { what: describe(failure) ?? "a name reference", stops: true };
  const [started] = [...counts].find(([what, difference]) => difference > 0 && what.startsWith("the patch")) ?? [];
  return started ? { what: started, stops: false } : undefined;
}

function describe({ action }: Step): string | undefined {
  if (action?.type === "merge" || action?.type === "json") return `the patch in ${action.patch.file}`;
  if (action?.type === "setter") return action.sets === "replicas" ? `replicas in ${action.setting.file}` : undefined;
  const isCounted = action?.type === "reference" && action.role !== "field spec" && action.role !== "rejection";
  return isCounted ? `the ${action.role} in ${action.target.file}` : undefined;
}

function isVar({ action }: Step): boolean {
  return action?.type === "reference" && action.role === "var";
}

function needsItsObject({ action }: Step): boolean {
  if (action?.type === "reference") return action.role !== "replacement target";
  return action?.type === "setter" || (action?.type === "merge" && !action.target);
}

/** A name that Kustomize takes for a reference only before or only after, where it may be that of an unseen object. */
function newReference({ oldBuild, newBuild }: Pair, before: LiveObject, after: LiveObject): string | undefined {
  const { unseen } = oldBuild;
  const isRenamed = () => nameOf(before.value).name !== textOf(get(before.origin.value, "metadata"), "name");
  if (!unseen || !(unseen.mayConfigure || isRenamed())) return undefined;
  const old = namesReferredTo(before.value, specsIn("nameReference", oldBuild.fieldSpecs));
  const fresh = namesReferredTo(after.value, specsIn("nameReference", newBuild.fieldSpecs));
  return [...old, ...fresh].find((name) => old.has(name) !== fresh.has(name));
}

const identities = new WeakMap<Build, Map<string, number>>();

function hasNamesake(object: LiveObject, build: Build): boolean {
  const identityOf = ({ value }: BuiltObject) => JSON.stringify([get(value, "apiVersion"), nameOf(value)]);
  const counts = remembered(identities, build, () => {
    const all = new Map<string, number>();
    for (const identity of build.objects.map(identityOf)) all.set(identity, (all.get(identity) ?? 0) + 1);
    return all;
  });
  return (counts.get(identityOf(object)) ?? 0) > 1;
}
