// Works out, by building both ways, which deprecated fields of a kustomization can be rewritten with the same result.
// The answers reach the transforms as the `facts` of the config file.
import type { Value } from "../../../plugin/index.ts";
import { equal, get, listAt, spellPath } from "../../../yaml/values.ts";
import type { Accumulation } from "../build/accumulate.ts";
import { type Accumulate, finisher, visitTree } from "../build/index.ts";
import { type BuiltObject, stepsOf } from "../build/objects.ts";
import { unquotedMetadata } from "../build/strategic-merge.ts";
import type { Action, JsonPatch, Kustomization } from "../model.ts";
import { readReplacement } from "../read/actions.ts";
import { itemsAt, settingOf, snippetAt } from "../read/snippets.ts";
import type { Baseline } from "./baseline.ts";
import { replacementsForVars } from "./vars-as-replacements.ts";

const NEEDS_FACTS = ["commonLabels", "patchesStrategicMerge", "patchesJson6902", "vars"];

/**
 * By file. `obstacles` says, by field, why a rewrite could change the build. `jsonPatchesGoTo` is `patches` or
 * `transformers`. `replacements` has one item for each var.
 */
export function deprecatedFieldFacts(baseline: Baseline, texts: ReadonlyMap<string, string>): Map<string, Value> {
  const facts = new Map<string, Value>();
  const isAsked = ({ file, root }: Kustomization) =>
    baseline.tree.texts.has(file) && NEEDS_FACTS.some((key) => snippetAt(root, key));
  if (!baseline.kustomizations.some(isAsked)) return facts;
  const kustomizations = texts.size > 0 ? baseline.reread(texts) : baseline.kustomizations;
  const annotator = kustomizations.find(({ root }) =>
    listAt(settingOf(root.value, "buildMetadata")).includes("transformerAnnotations"),
  );
  const labelConfigurer = kustomizations.find(({ fieldSpecs }) =>
    fieldSpecs.some(({ section }) => section === "labels"),
  );

  const answer = (kustomization: Kustomization, built?: Built) => {
    const { unseen } = built?.accumulation ?? {};
    const json = placeForJsonPatches(kustomization, built);
    const vars = built?.isLast
      ? varsRewrite(kustomization, built)
      : { obstacle: "overlays may change the values after a replacement has copied them" };
    const configurer = labelConfigurer?.file ?? (unseen?.mayConfigure ? unseen.description : undefined);
    const obstacles = {
      commonLabels: configurer && `the configurations of ${configurer} may give labels other fields than commonLabels`,
      patchesStrategicMerge: mergePatchObstacle(kustomization),
      patchesJson6902: json
        ? undefined
        : "its patches must run after the labels and names are set, and before replicas, images and replacements",
      vars: vars.obstacle,
    };
    const recorded =
      annotator && `buildMetadata in ${annotator.file} writes the name of each transformer into the build`;
    facts.set(kustomization.file, {
      obstacles: Object.fromEntries(
        Object.entries(obstacles).flatMap(([key, own]) => (recorded || own ? [[key, recorded || own || ""]] : [])),
      ),
      jsonPatchesGoTo: json ?? "patches",
      replacements: vars.replacements ?? [],
    });
  };
  for (const kustomization of kustomizations)
    if (kustomization.isComponent && isAsked(kustomization)) answer(kustomization);
  visitTree(kustomizations, (kustomization, accumulation, isLeaf, accumulate) => {
    if (kustomization.isComponent || !isAsked(kustomization)) return;
    answer(kustomization, { accumulation, accumulate, isLast: isLeaf && !baseline.isUnfinished(kustomization) });
  });
  return facts;
}

/** A component has none, since its objects depend on what includes it. */
interface Built {
  readonly accumulation: Accumulation;
  readonly accumulate: Accumulate;
  /** No overlay runs after it. */
  readonly isLast: boolean;
}

/** Under `patches`, a null label is removed and a number stays a number. Here they become strings. */
function mergePatchObstacle({ actions }: Kustomization): string | undefined {
  for (const action of actions) {
    if (action.type !== "merge" || action.target || !action.stringifiesLabels) continue;
    const path = unquotedMetadata(action.patch.value).find(
      (each) => each[1] === "labels" || get(action.patch.value, ...each) === null,
    );
    if (path)
      return `under patches, Kustomize treats ${spellPath(path)} in ${action.patch.file} differently, as it is not a string`;
  }
  return undefined;
}

/** `patches` runs before the namespace, names, labels and annotations are set, and `transformers` runs last of all. */
function placeForJsonPatches(kustomization: Kustomization, built: Built | undefined): string | undefined {
  const { root, actions } = kustomization;
  const count = itemsAt(root, "patchesJson6902").length;
  const own = actions
    .slice(0, kustomization.firstPlugin)
    .filter((action): action is JsonPatch => action.type === "json" && !action.remembersName);
  if (count === 0) return "patches";
  const [first, last] = [actions.indexOf(own[0] as Action), actions.indexOf(own.at(-1) as Action)];
  const [earlier, later] = [actions.slice(0, first), actions.slice(last + 1)];
  const has = (...keys: string[]) => keys.some((key) => snippetAt(root, key));
  const isKnown = own.length === count && built && isFullyModelled(built.accumulation);
  const keeps = (reordered: Action[]) =>
    !!isKnown && buildsAlike(kustomization, { ...kustomization, actions: reordered }, built);

  const setters = earlier.findIndex(({ type }) => type === "setter");
  const remembering = own.map((patch) => ({ ...patch, remembersName: true }));
  const asPatches = [...earlier.toSpliced(setters < 0 ? earlier.length : setters, 0, ...remembering), ...later];
  const crossesNothing = !has("namespace", "namePrefix", "nameSuffix", "labels", "commonLabels", "commonAnnotations");
  if (own.length === count && !own.some(affectsReferences) && (isKnown ? keeps(asPatches) : crossesNothing))
    return "patches";

  const asPlugins = actions.toSpliced(kustomization.firstPlugin, 0, ...own).toSpliced(first, own.length);
  return !has("replicas", "images", "imageTags", "replacements") || keeps(asPlugins) ? "transformers" : undefined;
}

/** Under `patches`, references follow a rename, and a binding's subject gains the namespace of its ServiceAccount. */
function affectsReferences({ patch, target }: JsonPatch): boolean {
  const renames = listAt(patch.value).some((operation) =>
    /^(?:\/kind|\/metadata(?:\/name|\/namespace)?)?$/.test(String(settingOf(operation, "path"))),
  );
  return renames || /^(?:ServiceAccount|undefined)$/.test(String(settingOf(target.value, "kind")));
}

function varsRewrite(kustomization: Kustomization, built: Built): { obstacle?: string; replacements?: Value[] } {
  const { root, vars, actions } = kustomization;
  const { accumulation } = built;
  if (vars.length === 0) return {};
  const gap =
    accumulation.unseen?.description ??
    finished(kustomization, accumulation).find(({ unmodelled }) => unmodelled)?.unmodelled;
  if (gap) return { obstacle: `manifix cannot follow ${gap}` };
  const replacements = replacementsForVars(vars, accumulation);
  if (typeof replacements === "string") return { obstacle: replacements };
  const added = replacements.flatMap((value) => readReplacement({ ...root, value }));
  const variant = { ...kustomization, vars: [], actions: actions.toSpliced(kustomization.firstPlugin, 0, ...added) };
  const isAlike = isFullyModelled(accumulation) && buildsAlike(kustomization, variant, built);
  return isAlike
    ? { replacements }
    : {
        obstacle:
          "replacements would give other values, as they run before name hashes are added and keep the type of their target",
      };
}

function isFullyModelled({ objects, unseen }: Accumulation): boolean {
  return !unseen && !objects.some((object) => object.unmodelled || hasFailed(object));
}

function hasFailed(object: BuiltObject): boolean {
  return stepsOf(object).some(({ outcome }) => outcome === "failed");
}

function finished(kustomization: Kustomization, accumulation: Accumulation): BuiltObject[] {
  return accumulation.objects.map(finisher(kustomization, accumulation));
}

function buildsAlike(original: Kustomization, variant: Kustomization, { accumulation, accumulate }: Built): boolean {
  const [before, after] = [finished(original, accumulation), finished(variant, accumulate(variant))];
  return before.every((object, index) => {
    const other = after[index];
    return !!other && !hasFailed(other) && equal(object.value, other.value);
  });
}
