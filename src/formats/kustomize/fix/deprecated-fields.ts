// Works out, by building both ways, which deprecated fields of a kustomization can be rewritten with the same result.
// The answers reach the transforms as the `facts` of the config file.
import type { Value } from "../../../plugin/index.ts";
import { get, listAt, spellPath } from "../../../yaml/values.ts";
import { specsIn } from "../build/field-specs.ts";
import { unquotedMetadata } from "../build/strategic-merge.ts";
import type { Action, JsonPatch, Kustomization } from "../model.ts";
import { itemsAt, settingOf, snippetAt, textOf } from "../read/snippets.ts";
import type { Baseline } from "./baseline.ts";
import { Layers } from "./layers.ts";
import { varsRewrite } from "./vars-as-replacements.ts";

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
  const asking = (option: string) =>
    kustomizations.find(({ root }) => listAt(settingOf(root.value, "buildMetadata")).includes(option));
  const [namesTransformers, namesOrigins] = [asking("transformerAnnotations"), asking("originAnnotations")];
  const labelConfigurer = kustomizations.find(configuresLabelsApart);
  const layers = new Layers(kustomizations);

  for (const kustomization of kustomizations.filter(isAsked)) {
    const unseen = layers.accumulationOf(kustomization)?.unseen;
    const json = placeForJsonPatches(kustomization, layers);
    const vars = varsRewrite(kustomization, layers, baseline);
    const configurer = labelConfigurer?.file ?? (unseen?.mayConfigure ? unseen.description : undefined);
    const annotator = kustomization.actions.some(replacesAnnotations) ? namesOrigins : undefined;
    const obstacles = {
      commonLabels: configurer && `the configurations of ${configurer} may give labels other fields than commonLabels`,
      patchesStrategicMerge: mergePatchObstacle(kustomization),
      patchesJson6902: json
        ? annotator && recordedBy(annotator)
        : "its patches must run after the labels and names are set, and before replicas, images and replacements",
      vars: vars.obstacle,
    };
    const named = Object.entries(obstacles).flatMap(([key, own]) => {
      const obstacle = namesTransformers ? recordedBy(namesTransformers) : own;
      return obstacle ? [[key, obstacle]] : [];
    });
    facts.set(kustomization.file, {
      obstacles: Object.fromEntries(named),
      jsonPatchesGoTo: json ?? "patches",
      replacements: vars.replacements ?? [],
    });
  }
  return facts;
}

function recordedBy({ file }: Kustomization): string {
  return `buildMetadata in ${file} writes the names of transformers into the build`;
}

/** An object that loses its annotations loses its origin, and Kustomize then gives it the patch's transformer as one. */
function replacesAnnotations(action: Action): boolean {
  const isWhole = (operation: Value) => /^(?:\/metadata(?:\/annotations)?)?$/.test(textOf(operation, "path"));
  return action.type === "json" && listAt(action.patch.value).some(isWhole);
}

/** `labels` has field specs of its own, and drops one of `commonLabels` where a narrower one has its path. */
function configuresLabelsApart({ fieldSpecs }: Kustomization): boolean {
  return (
    fieldSpecs.some(({ section }) => section === "labels") ||
    specsIn("commonLabels", fieldSpecs).length < specsIn("commonLabels", fieldSpecs, 0).length
  );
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
function placeForJsonPatches(kustomization: Kustomization, layers: Layers): string | undefined {
  const { root, actions } = kustomization;
  const count = itemsAt(root, "patchesJson6902").length;
  const own = actions
    .slice(0, kustomization.firstPlugin)
    .filter((action): action is JsonPatch => action.type === "json" && !action.remembersName);
  if (count === 0) return "patches";
  const [first, last] = [actions.indexOf(own[0] as Action), actions.indexOf(own.at(-1) as Action)];
  const [earlier, later] = [actions.slice(0, first), actions.slice(last + 1)];
  const has = (...keys: string[]) => keys.some((key) => snippetAt(root, key));
  const isKnown = own.length === count && layers.isFullyModelled(kustomization);
  const keeps = (reordered: Action[]) =>
    isKnown && !layers.firstToDiffer(kustomization, { ...kustomization, actions: reordered });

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
  return renames || ["", "ServiceAccount"].includes(textOf(target.value, "kind"));
}
