import type { Path, Value } from "../../plugin/index.ts";
import type { ValueMap } from "../../yaml/values.ts";

export const KUSTOMIZATION_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export interface Place {
  /** Counts the documents that `readValues` gives. */
  readonly document: number;
  readonly path: Path;
}

/** A value that is written in a file and may have to change: a manifest, a patch, a target, a field path. */
export interface Piece {
  readonly file: string;
  /** Each place but the last is a string that holds YAML, as an inline patch does. */
  readonly places: readonly Place[];
  readonly value: Value;
}

/** The value that each piece has, before a migration or after one. */
export type Content = (piece: Piece) => Value;

export const asWritten: Content = (piece) => piece.value;

/** Without a target, the patch names its own object. */
export interface MergePatch {
  readonly type: "merge";
  readonly patch: Piece;
  readonly target: Piece | undefined;
}

export interface JsonPatch {
  readonly type: "json";
  readonly patch: Piece;
  readonly target: Piece;
}

/** Names objects, and perhaps fields of them: a var, one side of a replacement, a field spec of `configurations`. */
export interface Reference {
  readonly type: "reference";
  readonly target: Piece;
  /** A field path, or a list of them. */
  readonly fields: Piece | undefined;
  /** Field specs use slashes and pass through lists; the others use dots. */
  readonly separator: "/" | ".";
}

export interface Stamp {
  readonly type: "labels" | "annotations";
  readonly pairs: ValueMap;
  readonly selectors: boolean;
  readonly templates: boolean;
}

export interface Rename {
  readonly type: "rename";
  readonly prefix: string;
  readonly suffix: string;
  readonly namespace: string | undefined;
  /** The fields outside `metadata` that are given the namespace. */
  readonly namespaceFields: readonly string[];
}

export type Aimed = MergePatch | JsonPatch | Reference;
export type Action = Aimed | Stamp | Rename;

export interface Kustomization {
  readonly file: string;
  readonly component: boolean;
  /** Its manifests, bases and components, in the order that Kustomize takes them. */
  readonly inputs: readonly (Piece | Kustomization)[];
  /** In the order that Kustomize runs them. */
  readonly actions: readonly Action[];
  /** These also reach the objects of every kustomization that includes this one. */
  readonly fieldSpecs: readonly Reference[];
  /** A source of objects that cannot be read: a remote base, a chart, a missing file. */
  readonly unseen: string | undefined;
  /** Every file that it names. */
  readonly files: readonly string[];
}

export function isAimed(action: Action): action is Aimed {
  return "target" in action;
}

export function piecesOf(action: Action): Piece[] {
  if (!isAimed(action)) return [];
  return [action.type === "reference" ? action.fields : action.patch, action.target].filter((piece) => !!piece);
}
