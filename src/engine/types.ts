import type { Chart } from "../formats/helm/chart.ts";
import type { Cluster, Edit, Resource, Severity, Transform, Value } from "../plugin/index.ts";
import type { Splice } from "../text/splice.ts";
import type { Host } from "./host.ts";

export interface Settings {
  readonly cluster: Cluster;
  /** In the order that they run. */
  readonly transforms: readonly Transform[];
  /** Packs that were not asked for. They change and report nothing, and are named in `Result.wouldApply`. */
  readonly dormant?: readonly Transform[];
  /** By transform, then by option. Already checked; defaults are filled in by the engine. */
  readonly options?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly unsafe?: boolean;
  readonly variables?: ReadonlyMap<string, string> | undefined;
  /** Asked about each fix that would be applied. A declined fix stays as an open finding. */
  readonly accept?: ((proposal: Proposal) => boolean) | undefined;
}

export interface Proposal {
  readonly transform: string;
  readonly fix: "safe" | "unsafe";
  /** The same for one object in every run over the same text. */
  readonly objectId: string;
  /** Their paths start at the document, which for an item of a `List` is not the object. */
  readonly edits: readonly Edit[];
}

export interface Restriction {
  readonly to: "unsafe" | "none";
  readonly reason: string;
}

/** What other files say about one object. */
export interface ObjectFacts {
  readonly partial?: boolean;
  readonly built?: Value;
  /** The `apiVersion` that a chart computes. A fix calls `moveTo` in place of writing over the action. */
  readonly computedVersion?: { readonly value: string; moveTo(version: string): void };
  /** Makes this transform's fixes unsafe, or withholds them. The reason is added to their messages. */
  readonly restrict?: (transform: string, edits: readonly Edit[]) => Restriction | undefined;
}

export interface Source {
  /** May start with a byte order mark. */
  readonly text: string;
  /** The name that findings carry. */
  readonly file: string;
  /** Default: the whole text is YAML or JSON. */
  readonly host?: Host | undefined;
  /** The text is a template of this chart. */
  readonly chart?: Chart | undefined;
  /** Asked once for each object in each pass. */
  readonly facts?: ((resource: Resource, objectId: string) => ObjectFacts | undefined) | undefined;
}

export interface Finding {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** A transform's name, or `syntax` for text that cannot be read. */
  readonly transform: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: "safe" | "unsafe" | null;
  /** The fix is part of the result. An error remains when this is false. */
  readonly applied: boolean;
  /** Such as `Deployment/web`. */
  readonly object?: string;
}

/** A finding, with what only the driver needs. */
export interface TracedFinding extends Finding {
  readonly objectId?: string;
  /** It tells a consequence of a fix that was applied, such as a change of behaviour. */
  readonly consequence?: boolean;
}

/** All that changed in one document. */
export interface Change {
  /** In order, with offsets into the original text. */
  readonly splices: readonly Splice[];
  /** The applied fixes and their consequences. */
  readonly findings: readonly TracedFinding[];
  /** The splices hold values of variables, which may be secrets. */
  readonly substituted: boolean;
}

export interface Result {
  readonly file: string;
  readonly original: string;
  /** The result. It is built when first read. */
  readonly text: string;
  /** In the order of their positions. */
  readonly findings: readonly TracedFinding[];
  /** In order. Empty when the text is unchanged. */
  readonly changes: readonly Change[];
  /** How many Kubernetes objects the text holds. */
  readonly objects: number;
  /** The dormant transforms that found something. */
  readonly wouldApply: ReadonlySet<string>;
}

/** A transform threw, never settled, or asked for an edit that cannot exist. No result for the file is given. */
export class TransformError extends Error {
  readonly transform: string;
  readonly file: string;

  constructor(transform: string, file: string, problem: string, options?: ErrorOptions) {
    super(`the transform ${transform} failed on ${file}: ${problem}`, options);
    this.transform = transform;
    this.file = file;
  }
}
