// Reads what a kustomization does to its objects. Anything that is not listed here becomes an unmodelled action.
import type { Value } from "../../../plugin/index.ts";
import { isList, isMap, mapAt, stringAt } from "../../../yaml/values.ts";
import { selects, typeOf } from "../build/selectors.ts";
import type { Action, FieldSpec, Reference, Replacement, Setter, SpecSection, Unmodelled, Var } from "../model.ts";
import { readFieldSpec, specReference } from "./configurations.ts";
import {
  inlineDocuments,
  itemsAt,
  itemsOf,
  objectsIn,
  type Snippet,
  settingOf,
  snippetAt,
  textOf,
} from "./snippets.ts";

/** The documents of the file that an entry names, or of the YAML that it holds. Undefined if they cannot be read. */
export type LoadDocuments = (entry: Snippet) => Snippet[] | undefined;

const KUSTOMIZATION_KEYS = `apiVersion kind metadata resources bases components namePrefix nameSuffix namespace labels
  commonLabels commonAnnotations patches patchesStrategicMerge patchesJson6902 images imageTags replicas replacements vars
  configMapGenerator secretGenerator generatorOptions generators helmCharts helmGlobals helmChartInflationGenerator
  configurations crds transformers validators sortOptions buildMetadata`;
const LABEL_KEYS = "pairs includeSelectors includeTemplates includeVolumeClaimTemplates fields";
const METADATA_LABELS: FieldSpec = { group: "", version: "", kind: "", path: "metadata/labels", create: true };

/** The built-in plugins that write one setting, and its key. */
const SETTER_PLUGINS = new Map<string, [Setter["sets"], string][]>([
  ["LabelTransformer", [["labels", "labels"]]],
  ["AnnotationsTransformer", [["annotations", "annotations"]]],
  ["PrefixTransformer", [["prefix", "prefix"]]],
  ["SuffixTransformer", [["suffix", "suffix"]]],
  [
    "PrefixSuffixTransformer",
    [
      ["prefix", "prefix"],
      ["suffix", "suffix"],
    ],
  ],
  ["NamespaceTransformer", [["namespace", "namespace"]]],
  ["ReplicaCountTransformer", [["replicas", "replica"]]],
  ["ImageTagTransformer", [["image", "imageTag"]]],
]);

/** In the order of Kustomize's built-in transformers. */
export function readActions(root: Snippet, load: LoadDocuments): Action[] {
  const configured = (sets: Setter["sets"], section: SpecSection, setting = snippetAt(root, section)): Setter[] =>
    setting && setting.value !== "" ? [{ type: "setter", sets, setting, specs: [], sections: [section] }] : [];
  const images = [...itemsAt(root, "images"), ...itemsAt(root, "imageTags")];
  return [
    ...unknownKeys(root, KUSTOMIZATION_KEYS),
    ...itemsAt(root, "crds").map(customSchema),
    ...itemsAt(root, "patchesStrategicMerge").flatMap((entry) => mergePatches(entry, load)),
    ...itemsAt(root, "patches").flatMap((entry) => patchEntry(entry, load, true)),
    ...configured("namespace", "namespace"),
    ...configured("prefix", "namePrefix"),
    ...configured("suffix", "nameSuffix"),
    ...itemsAt(root, "labels").flatMap(labelEntry),
    ...configured("labels", "commonLabels"),
    ...configured("annotations", "commonAnnotations"),
    ...itemsAt(root, "patchesJson6902").flatMap((entry) => patchEntry(entry, load, false)),
    ...itemsAt(root, "replicas").flatMap((entry) => configured("replicas", "replicas", entry)),
    ...images.flatMap((entry) => configured("image", "images", entry)),
    ...replacements(root, load),
  ];
}

/** What a plugin under `transformers` does. */
export function readTransformer(plugin: Snippet, load: LoadDocuments): Action[] {
  const kind = stringAt(plugin.value, "apiVersion") === "builtin" ? textOf(plugin.value, "kind") : "";
  if (kind === "PatchTransformer") return patchEntry(plugin, load, true);
  if (kind === "PatchJson6902Transformer") return patchEntry(plugin, load, false);
  if (kind === "ReplacementTransformer") return replacements(plugin, load);
  if (kind === "PatchStrategicMergeTransformer")
    return [...itemsAt(plugin, "paths"), snippetAt(plugin, "patches") ?? []]
      .flat()
      .flatMap((entry) => mergePatches(entry, load));
  const settings = SETTER_PLUGINS.get(kind);
  if (!settings) return [unmodelledPlugin(plugin)];
  const written = itemsAt(plugin, "fieldSpecs");
  const specs = written.map(({ value }) => readFieldSpec(value));
  const owner = kind === "NamespaceTransformer" ? snippetAt(plugin, "metadata") : plugin;
  const setters = settings.flatMap(([sets, key]): Setter[] => {
    const setting = snippetAt(owner, key);
    return setting ? [{ type: "setter", sets, setting, specs, sections: [], plugin: plugin.value }] : [];
  });
  return [...setters, ...written.map(specReference)];
}

export function unmodelledPlugin({ value, file }: Snippet): Unmodelled {
  return { type: "unmodelled", description: `the plugin ${textOf(value, "kind")} in ${file}` };
}

export function unreadable(what: string, { value, file }: Snippet): Unmodelled {
  const name = typeof value === "string" && !value.includes("\n") ? ` ${withoutCredentials(value)}` : "";
  return { type: "unmodelled", description: `the ${what}${name} in ${file}` };
}

/** A URL may carry a token before its host, which must stay out of messages. */
export function withoutCredentials(path: string): string {
  return path.replace(/\/\/[^/]*@/, "//");
}

export function readVar(entry: Snippet): Var[] {
  const target = snippetAt(entry, "objref");
  const fields = snippetAt(snippetAt(entry, "fieldref"), "fieldpath");
  return target ? [{ name: textOf(entry.value, "name"), entry, source: reference("var", target, fields) }] : [];
}

function unknownKeys(entry: Snippet | undefined, known: string): Unmodelled[] {
  if (!entry) return [];
  const keys = known.toLowerCase().split(/\s+/);
  return Object.keys(mapAt(entry.value))
    .filter((key) => !keys.includes(key.toLowerCase()) && snippetAt(entry, key))
    .map((key) => ({ type: "unmodelled", description: `the field ${key} in ${entry.file}` }));
}

/** A schema under `crds` adds field specs for custom resources. */
function customSchema(entry: Snippet): Unmodelled {
  const isCustom = (object: Value) => {
    const { group } = typeOf(object);
    return group.includes(".") && (!group.endsWith(".k8s.io") || group.startsWith("gateway."));
  };
  return { ...unreadable("crds entry", entry), reaches: isCustom };
}

function labelEntry(entry: Snippet): Action[] {
  const setting = snippetAt(entry, "pairs");
  if (!setting) return [];
  const includes = (key: string) => settingOf(entry.value, key) === true;
  const sections: SpecSection[] = ["labels"];
  if (includes("includeSelectors")) sections.push("commonLabels");
  if (includes("includeTemplates")) sections.push("templateLabels");
  if (includes("includeVolumeClaimTemplates")) sections.push("volumeClaimTemplateLabels");
  const written = itemsAt(entry, "fields");
  const specs = written.map(({ value }) => readFieldSpec(value));
  return [
    ...unknownKeys(entry, LABEL_KEYS),
    { type: "setter", sets: "labels", setting, specs, sections, fallback: METADATA_LABELS },
    ...written.map(specReference),
  ];
}

function mergePatches(entry: Snippet, load: LoadDocuments): Action[] {
  const options = { target: undefined, stringifiesLabels: true, mayRename: false, mayChangeKind: false };
  const patches = load(entry)?.flatMap(objectsIn);
  return patches?.map((patch) => ({ type: "merge", patch, ...options })) ?? [unreadable("unreadable patch", entry)];
}

function patchEntry(entry: Snippet, load: LoadDocuments, remembersName: boolean): Action[] {
  // Before Kustomize 3.1, `patches` listed files.
  if (!isMap(entry.value)) return mergePatches(entry, load);
  const target = snippetAt(entry, "target");
  const path = snippetAt(entry, "path");
  const inline = snippetAt(entry, "patch") ?? snippetAt(entry, "jsonOp");
  const documents = path ? load(path) : inline && inlineDocuments(inline);
  const kind = { kind: textOf(target?.value, "kind") };
  const gap: Unmodelled = {
    ...unreadable("unreadable patch", path ?? entry),
    reaches: (object) => selects(kind, object),
  };
  if (!documents) return [gap];
  const options = snippetAt(entry, "options");
  const merging = {
    target,
    stringifiesLabels: target !== undefined,
    mayRename: settingOf(options?.value, "allowNameChange") === true,
    mayChangeKind: settingOf(options?.value, "allowKindChange") === true,
  };
  const patches = documents.flatMap((document): Action[] => {
    if (isList(document.value)) return target ? [{ type: "json", patch: document, target, remembersName }] : [];
    return objectsIn(document).map((patch) => ({ type: "merge", patch, ...merging }));
  });
  const refused = documents.some(({ isFalseJson }) => isFalseJson) ? [gap] : [];
  return [...refused, ...unknownKeys(options, "allowNameChange allowKindChange"), ...patches];
}

function replacements(owner: Snippet, load: LoadDocuments): Action[] {
  return itemsAt(owner, "replacements").flatMap((entry) => {
    const path = snippetAt(entry, "path");
    const documents = path ? load(path) : [entry];
    if (!documents) return [unreadable("unreadable replacement", path ?? entry)];
    return documents.flatMap((each) => (isList(each.value) ? itemsOf(each) : [each])).flatMap(readReplacement);
  });
}

export function readReplacement(entry: Snippet): Action[] {
  const source = snippetAt(entry, "source");
  const written = itemsAt(entry, "targets");
  const targets = written.flatMap((target): Replacement["targets"] => {
    const select = snippetAt(target, "select");
    if (!select) return [];
    const rejects = itemsAt(target, "reject").map((rejected) => reference("rejection", rejected, undefined));
    const fields = snippetAt(target, "fieldPaths");
    return [
      { select: reference("replacement target", select, fields), rejects, options: settingOf(target.value, "options") },
    ];
  });
  return [
    ...unknownKeys(entry, "source sourceValue targets"),
    ...[source, ...written].flatMap((each) => unknownKeys(snippetAt(each, "options"), "delimiter index create")),
    {
      type: "replacement",
      entry,
      source: source && reference("replacement source", source, snippetAt(source, "fieldPath")),
      targets,
    },
  ];
}

function reference(role: Reference["role"], target: Snippet, fields: Snippet | undefined): Reference {
  return { type: "reference", role, target, fields };
}
