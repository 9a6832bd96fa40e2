// A kustomization, read into what it includes and what it does.
import type { Value } from "../../plugin/index.ts";
import type { Snippet } from "./read/snippets.ts";

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
export const YAML_OR_JSON = /\.(?:ya?ml|json)$/;

export interface Kustomization {
  readonly file: string;
  readonly root: Snippet;
  readonly isComponent: boolean;
  /** Its manifests and bases, in order. */
  readonly resources: readonly (Snippet | Kustomization)[];
  readonly generators: readonly Generator[];
  readonly components: readonly Kustomization[];
  /** In the order that Kustomize runs them. */
  readonly actions: readonly Action[];
  /** The index at which the actions of its `transformers` start. */
  readonly firstPlugin: number;
  /** From `configurations`. They also hold in every kustomization that includes this one. */
  readonly fieldSpecs: readonly ConfiguredSpec[];
  readonly vars: readonly Var[];
  readonly unseen: readonly UnseenSource[];
  /** The entry that names each of its bases and components. */
  readonly entries: ReadonlyMap<Kustomization, Snippet>;
  /** The YAML and JSON files whose text its generators copy. */
  readonly embedded: readonly string[];
  /** Every file that it names, and its own. */
  readonly files: readonly string[];
}

/** Objects that cannot be read: a remote base, a chart, a generator plugin, a missing file. */
export interface UnseenSource {
  readonly entry: Snippet;
  /** Kustomize fetches or generates it. Otherwise it should have been on disk. */
  readonly isRemote: boolean;
  /** Such as "the remote base https://example.com/shop". */
  readonly description: string;
  /** It may be a kustomization, whose `configurations` and `vars` reach the objects beside it. */
  readonly mayConfigure: boolean;
}

/** A ConfigMap or Secret that Kustomize generates. */
export interface Generator {
  /** Located at the generator's entry. A Secret's data is not read. */
  readonly object: Snippet;
  /** The paths under its `files`, as they are written. */
  readonly paths: readonly string[];
  readonly behavior: string;
  readonly addsHash: boolean;
}

/** Names a field of all objects of some group, version and kind. Each of those three may be empty. */
export interface FieldSpec {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** Such as `spec/rules/host`. It passes through lists. */
  readonly path: string;
  readonly create: boolean;
}

export type SpecSection =
  | "commonLabels"
  | "labels"
  | "templateLabels"
  | "volumeClaimTemplateLabels"
  | "commonAnnotations"
  | "namePrefix"
  | "nameSuffix"
  | "namespace"
  | "replicas"
  | "images"
  | "varReference"
  | "nameReference";

export interface ConfiguredSpec extends FieldSpec {
  readonly section: SpecSection;
  /** Under `nameReference`, the kind of object that the field names. */
  readonly referent?: FieldSpec;
  /** Where it is written. Kustomize's own have none. */
  readonly references?: readonly Reference[];
}

/** Selects objects, and perhaps fields of them. It changes nothing by itself, but has to follow a migration. */
export interface Reference {
  readonly type: "reference";
  readonly role: "field spec" | "var" | "replacement source" | "replacement target" | "rejection";
  readonly target: Snippet;
  /** A field path, or a list of them. */
  readonly fields: Snippet | undefined;
}

export interface Var {
  readonly name: string;
  readonly entry: Snippet;
  readonly source: Reference;
}

export interface MergePatch {
  readonly type: "merge";
  readonly patch: Snippet;
  /** Without one, the patch names its own object. */
  readonly target: Snippet | undefined;
  /** Everywhere but in `patches` without a target, Kustomize turns the patch's labels into strings, even a null. */
  readonly stringifiesLabels: boolean;
  readonly mayRename: boolean;
  readonly mayChangeKind: boolean;
}

export interface JsonPatch {
  readonly type: "json";
  readonly patch: Snippet;
  readonly target: Snippet;
  /** Under `patches`, references follow a name that the patch changes. Under `patchesJson6902` they do not. */
  readonly remembersName: boolean;
}

/** Writes one setting into the fields that its field specs name. */
export interface Setter {
  readonly type: "setter";
  readonly sets: "labels" | "annotations" | "prefix" | "suffix" | "namespace" | "replicas" | "image";
  readonly setting: Snippet;
  /** Its own field specs, then those of these sections, then `fallback` unless an earlier one has its path. */
  readonly specs: readonly FieldSpec[];
  readonly sections: readonly SpecSection[];
  readonly fallback?: FieldSpec;
  /** The entry of a plugin, which may have further options. */
  readonly plugin?: Value;
}

export interface Replacement {
  readonly type: "replacement";
  readonly entry: Snippet;
  /** Undefined where `sourceValue` gives the value. */
  readonly source: Reference | undefined;
  readonly targets: readonly ReplacementTarget[];
}

export interface ReplacementTarget {
  readonly select: Reference;
  readonly rejects: readonly Reference[];
  readonly options: Value | undefined;
}

/** Whatever the model does not cover. A fix to an object that it can reach is not proven safe. */
export interface Unmodelled {
  readonly type: "unmodelled";
  /** Such as "the plugin Sealer in prod/seal.yaml". */
  readonly description: string;
  /** Default: every object. */
  readonly reaches?: (object: Value) => boolean;
}

export type Action = MergePatch | JsonPatch | Setter | Replacement | Reference | Unmodelled;

export function includedBy({ resources, components }: Kustomization): Kustomization[] {
  return [...resources.filter((resource) => "root" in resource), ...components];
}

export function manifestsOf({ resources }: Kustomization): Snippet[] {
  return resources.filter((resource): resource is Snippet => !("root" in resource));
}

/** An object of Flux or Argo CD that patches a kustomization's build. */
export interface Deployer {
  readonly file: string;
  /** What its patches select. */
  readonly targets: readonly Value[];
}

/** Kustomizations that include one another or share a file. */
export interface Tree {
  readonly folders: readonly string[];
  /** The files that may change. */
  readonly texts: ReadonlyMap<string, string>;
  /** Any file, among those or not. */
  read(file: string): string | undefined;
  /** The path by which the run knows a folder. */
  resolve(folder: string): string;
  otherOverlays(kustomizationFile: string): OtherOverlays;
  deployers(kustomizationFile: string): readonly Deployer[];
  /** A kustomization that is not valid YAML, and that seems to include this one. */
  unreadableOverlay(kustomizationFile: string): string | undefined;
}

/** Whether overlays that the run was not given may include a kustomization. */
export type OtherOverlays = "none" | "possible" | "likely";
