import { retirement } from "../../../kube/retirement.ts";
import type { Cluster, Path } from "../../../plugin/index.ts";
import { equal, get, stringAt } from "../../../yaml/values.ts";
import type { Build } from "../build/index.ts";
import {
  type BuiltObject,
  changersOf,
  isLive,
  isLocalConfig,
  type LiveObject,
  nameOf,
  type Step,
  stepsOf,
} from "../build/objects.ts";
import { idOf, type Snippet, snippetAt } from "../read/snippets.ts";
import type { FixedTree, TreeNotice } from "./types.ts";

/** The errors that a deployed object has and its files do not show. Each is put at the patch that wrote the field. */
export function* buildErrors(tree: FixedTree): Iterable<TreeNotice> {
  const { baseline, builds, pairs, settings } = tree;
  const originals = new Map(pairs.map(({ before, after }) => [after, before]));
  for (const build of builds.filter(({ isLeaf }) => isLeaf)) {
    for (const object of build.objects) {
      const original = builds === baseline.builds ? object : originals.get(object);
      if (!original || !isLive(object) || object.isGenerated || object.value === object.origin.value) continue;
      const problem = retirementOf(object, settings.cluster);
      const setter = problem && writerOf(original, ["apiVersion"]);
      if (setter && setter !== original.origin) {
        const message = `${problem}, and this patch sets that version. Remove the operation that does.`;
        yield { at: setter, topic: "retired-version", severity: "error", message };
      }
      if (!problem && isCertain(object) && !baseline.isUnfinished(build.kustomization))
        yield* unreportedErrors(object, original, build, tree);
    }
  }
}

/** `original` is the object as it was built before the fixes, whose snippets are in the original files. */
function* unreportedErrors(
  object: LiveObject,
  original: BuiltObject,
  build: Build,
  { baseline, attempt }: FixedTree,
): Iterable<TreeNotice> {
  const { origin } = original;
  const isReportedIn = (file: string, check: string) =>
    attempt.results
      .get(file)
      ?.findings.some(
        (other) => other.check === check && !other.applied && (file !== origin.file || other.objectId === idOf(origin)),
      );
  const preview = baseline.preview(object.value, build);
  for (const finding of preview.findings) {
    const { check, severity, message } = finding;
    if (severity !== "error") continue;
    const path = preview.pathOf(finding);
    const writer = writerOf(original, path);
    if (isReportedIn(writer.file, check) || isReportedIn(origin.file, check)) continue;
    const { kind, name } = nameOf(origin.value);
    const changers = changersOf(original);
    const patched = changers.length > 0 ? `, with the changes from ${changers.slice(-3).join(" and ")}` : "";
    const notes = [`This is found in the build of ${build.kustomization.file}${patched}.`];
    const at = writer === origin ? nearest(origin, path) : writer;
    yield { at, check, severity, message, notes, object: `${kind}/${name}` };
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

export function retirementOf(object: BuiltObject, cluster: Cluster): string | undefined {
  if (!isLive(object) || isLocalConfig(object)) return undefined;
  return retirement(cluster, stringAt(object.value, "apiVersion") ?? "", stringAt(object.value, "kind"));
}
