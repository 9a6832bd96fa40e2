// What only the whole tree can tell: what was not checked, what the builds cannot vouch for, and what they get wrong.
import { posix } from "node:path";
import type { Notice } from "../../../engine/format.ts";
import { withNotices, withUnchecked } from "../../../engine/result.ts";
import { retirement } from "../../../engine/retired.ts";
import type { Result, Settings } from "../../../engine/types.ts";
import type { Cluster, Path, Severity, Value } from "../../../plugin/index.ts";
import { equal, get, stringAt } from "../../../yaml/values.ts";
import { type Build, isLocalConfig } from "../build/index.ts";
import { type BuiltObject, isLive, type LiveObject, nameOf, type Step, stepsOf } from "../build/objects.ts";
import { includedBy, type Kustomization, type Reference } from "../model.ts";
import { idOf, type Snippet, snippetAt, textOf } from "../read/snippets.ts";
import { offsetOf } from "./adjust.ts";
import type { Attempt } from "./attempt.ts";
import type { Baseline } from "./baseline.ts";
import type { Fault, Pair } from "./compare.ts";

interface FixedTree {
  readonly baseline: Baseline;
  readonly attempt: Attempt;
  /** After the fixes. */
  readonly builds: readonly Build[];
  readonly pairs: readonly Pair[];
  readonly faults: readonly Fault[];
  readonly settings: Settings;
}

/** A notice at a snippet of the original files. */
type TreeNotice = ({ topic: string } | { check: string }) & {
  readonly at: Snippet;
  readonly severity: Severity;
  readonly message: string;
  readonly notes?: readonly string[];
  readonly object?: string;
  /** It also counts as not checked, for this reason. */
  readonly unchecked?: string;
};

export function withTreeFindings(results: ReadonlyMap<string, Result>, tree: FixedTree): Result[] {
  const all = [movedBases, skippedSources, staleTargets, faultsOfBuilds].flatMap((find) => [...find(tree)]);
  const byFile = new Map<string, Map<string, TreeNotice>>();
  for (const notice of all) {
    const own = byFile.get(notice.at.file) ?? new Map<string, TreeNotice>();
    const key = idOf(notice.at) + notice.message;
    if (!own.has(key)) byFile.set(notice.at.file, own.set(key, notice));
  }
  return [...tree.baseline.tree.texts].map(([file, text]) => {
    const own = [...(byFile.get(file)?.values() ?? [])];
    const notices = own.flatMap(({ at, ...notice }): Notice[] =>
      notice.message ? [{ ...notice, offset: offsetOf(at, text) }] : [],
    );
    const result = withNotices(results.get(file) as Result, notices, tree.settings);
    return own.reduce((counted, { unchecked }) => (unchecked ? withUnchecked(counted, unchecked) : counted), result);
  });
}

function* movedBases({ baseline, attempt, faults }: FixedTree): Iterable<TreeNotice> {
  const warning = (manifest: Snippet, message: string, note: string): TreeNotice => {
    const check = attempt.checkOf(idOf(manifest)) ?? "";
    return { at: snippetAt(manifest, "apiVersion") ?? manifest, check, severity: "warning", message, notes: [note] };
  };
  const warned = new Set<Snippet>();
  for (const { pair, cause, suitsOverlays } of faults) {
    const { origin } = pair.before;
    if (!suitsOverlays || warned.has(origin)) continue;
    warned.add(origin);
    const message =
      "This object is fixed to suit its overlays, which supply some of its fields. Deploy it only through them.";
    yield warning(origin, message, `Without them, ${cause}.`);
  }
  for (const { file, resources } of baseline.kustomizations) {
    const moved = resources.find(
      (each): each is Snippet => !("root" in each) && !!attempt.applied.get(idOf(each))?.some(({ movesTo }) => movesTo),
    );
    if (!moved || baseline.tree.otherOverlays(file) === "none") continue;
    const message = `If overlays elsewhere include ${file}, their patches may stop matching this object, with no error.`;
    yield warning(moved, message, "Run manifix on a folder that holds the base and all its overlays.");
  }
}

/** The bases that were not given, and the sources that cannot be read. */
function* skippedSources({ baseline, builds, settings }: FixedTree): Iterable<TreeNotice> {
  const { texts, read } = baseline.tree;
  const retired = new Map<string, string>();
  for (const { kustomization, isLeaf, objects } of builds) {
    for (const object of isLeaf && texts.has(kustomization.file) ? objects : []) {
      const problem = texts.has(object.origin.file) ? undefined : retirementOf(object, settings.cluster);
      if (problem) retired.set(object.origin.file, problem);
    }
  }
  for (const { file, entries, unseen } of baseline.kustomizations.filter((each) => texts.has(each.file))) {
    for (const [base, at] of entries) {
      if (texts.has(base.file)) continue;
      const remedy = `Add ${posix.dirname(base.file)} to the paths that you give manifix.`;
      const [unchecked, subject] = [
        "a base outside the given paths",
        `${at.value} was not checked, because it is outside the given paths`,
      ];
      const culprit = retired.size > 0 ? filesUnder(base).find((each) => retired.has(each)) : undefined;
      if (!culprit)
        yield { at, topic: "unchecked-base", severity: "note", message: `The base ${subject}. ${remedy}`, unchecked };
      else {
        const message = `The base ${subject}, and it builds a removed API version. ${remedy}`;
        yield {
          at,
          topic: "retired-version",
          severity: "error",
          message,
          notes: [`${culprit}: ${retired.get(culprit)}.`],
          unchecked,
        };
      }
    }
    for (const { entry: at, isRemote } of unseen) {
      // A file that was given has a finding of its own.
      if (!isRemote && read(posix.join(posix.dirname(file), String(at.value))) !== undefined) continue;
      const message = isRemote
        ? ""
        : `${at.value} was not checked, because it is not a file or a kustomization that can be read. Kustomize needs it for the build.`;
      yield {
        at,
        topic: "unchecked-base",
        severity: "note",
        message,
        unchecked: isRemote ? "a remote or generated source" : "a missing source",
      };
    }
  }
}

function filesUnder(base: Kustomization): string[] {
  const reached = new Set([base]);
  for (const each of reached) for (const included of includedBy(each)) reached.add(included);
  return [...reached].flatMap(({ files }) => files);
}

function retirementOf(object: BuiltObject, cluster: Cluster): string | undefined {
  if (!isLive(object) || isLocalConfig(object)) return undefined;
  return retirement(cluster, stringAt(object.value, "apiVersion") ?? "", stringAt(object.value, "kind"));
}

/** The targets that name a removed version and select nothing. */
function* staleTargets({ baseline, settings }: FixedTree): Iterable<TreeNotice> {
  const used = new Set<string>();
  for (const { action, outcome } of baseline.steps.keys())
    if (action && "target" in action && action.target && outcome !== "skipped") used.add(idOf(action.target));
  const unseenBy = new Map(baseline.builds.map(({ kustomization, unseen }) => [kustomization, unseen]));
  for (const kustomization of baseline.kustomizations) {
    for (const at of targetsOf(kustomization)) {
      const problem = used.has(idOf(at)) ? undefined : retiredTarget(at.value, settings.cluster);
      if (!problem) continue;
      const unseen = unseenBy.get(kustomization);
      const state = unseen ? `Its object may come from ${unseen.description}` : "This selects nothing";
      const message = `${problem}. ${state}. Select the version that the object has, or remove this entry.`;
      yield { at, topic: "retired-version", severity: "warning", message };
    }
  }
}

function targetsOf({ actions, vars, fieldSpecs }: Kustomization): Snippet[] {
  const references = (
    action: (typeof actions)[number],
  ): readonly (Pick<Reference, "target"> | { target?: undefined })[] => {
    if (action.type !== "replacement") return "target" in action && action.target ? [{ target: action.target }] : [];
    return [action.source ?? {}, ...action.targets.flatMap(({ select, rejects }) => [select, ...rejects])];
  };
  const all = [
    ...actions.flatMap(references),
    ...vars.map(({ source }) => source),
    ...fieldSpecs.flatMap((spec) => spec.references ?? []),
  ];
  return all.flatMap(({ target }) => target ?? []);
}

function retiredTarget(target: Value, cluster: Cluster): string | undefined {
  const [apiVersion, group, version, kind] = ["apiVersion", "group", "version", "kind"].map(
    (key) => textOf(target, key) || undefined,
  );
  if (!apiVersion && !group && !version) return undefined;
  const named = cluster
    .apis(kind)
    .filter(
      (api) =>
        (apiVersion ?? api.apiVersion) === api.apiVersion &&
        (group ?? api.group) === api.group &&
        (version ?? api.version) === api.version,
    );
  const problems = named.map((api) => retirement(cluster, api.apiVersion, kind));
  return problems.every(Boolean) ? problems[0] : undefined;
}

/** The errors that a deployed object has and its files do not show. Each is put at the patch that wrote the field. */
function* faultsOfBuilds({ baseline, attempt, builds, pairs, settings }: FixedTree): Iterable<TreeNotice> {
  const originals = new Map(pairs.map(({ before, after }) => [after, before]));
  for (const build of builds) {
    const { kustomization, isLeaf, objects } = build;
    for (const object of isLeaf ? objects : []) {
      const original = builds === baseline.builds ? object : originals.get(object);
      if (!original || !isLive(object) || object.isGenerated || object.value === object.origin.value) continue;
      const problem = retirementOf(object, settings.cluster);
      const setter = problem && writerOf(original, ["apiVersion"]);
      if (setter && setter !== original.origin) {
        const message = `${problem}, and this patch sets that version. Remove the operation that does.`;
        yield { at: setter, topic: "retired-version", severity: "error", message };
      }
      if (problem || !isCertain(object) || baseline.isUnfinished(kustomization)) continue;
      const preview = baseline.preview(object.value, build);
      for (const finding of preview.findings) {
        const { check, severity, message } = finding;
        if (severity !== "error") continue;
        const at = writerOf(original, preview.pathOf(finding));
        const isReported = [at, original.origin].some(({ file }) =>
          attempt.results
            .get(file)
            ?.findings.some(
              (other) =>
                other.check === check &&
                !other.applied &&
                (file !== original.origin.file || other.objectId === idOf(original.origin)),
            ),
        );
        const { kind, name } = nameOf(original.origin.value);
        const notes = [`This is so in the build of ${kustomization.file}.`];
        if (!isReported)
          yield {
            at: at === original.origin ? nearest(at, preview.pathOf(finding)) : at,
            check,
            severity,
            message,
            notes,
            object: `${kind}/${name}`,
          };
      }
    }
  }
}

/** Whether the model can vouch that this is what reaches the cluster. */
function isCertain(object: LiveObject): boolean {
  return !object.unmodelled && !isLocalConfig(object) && stepsOf(object).every(({ outcome }) => outcome !== "failed");
}

/** What last changed a field, or else the manifest. */
function writerOf(object: BuiltObject, path: Path): Snippet {
  const isWriter = ({ action, before, after }: Step) => action && !equal(get(before, ...path), get(after, ...path));
  const action = stepsOf(object).findLast(isWriter)?.action;
  if (action?.type === "merge") return nearest(action.patch, path);
  if (action?.type === "json") return action.patch;
  return action?.type === "setter" ? action.setting : action?.type === "reference" ? action.target : object.origin;
}

function nearest(snippet: Snippet, [step, ...rest]: Path): Snippet {
  const child = step === undefined ? undefined : snippetAt(snippet, step);
  return child ? nearest(child, rest) : snippet;
}
