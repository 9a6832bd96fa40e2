import type { Cluster, ConfigFile, Edit, Resource, Severity, Transform, Value } from "../plugin/index.ts";
import type { Splice } from "../text/splice.ts";
import type { Format } from "./format.ts";
import type { Template } from "./template.ts";

export interface Settings {
  readonly cluster: Cluster;
  /** In the order that they run. */
  readonly transforms: readonly Transform[];
  /** Packs that were not asked for. They change and report nothing, and are named in `Result.wouldApply`. */
  readonly dormant?: readonly Transform[];
  /** The transforms from outside. Each sees a document only once those before it have nothing more to change. */
  readonly plugins?: readonly Transform[];
  /** The last of `transforms`, which judge what the others wrote. They share one walk, so they take a document in turn. */
  readonly checks?: readonly Transform[];
  /** Default: every check of `transforms`, as it is declared. */
  readonly selection?: Selection;
  /** By transform, then by option. Already checked; defaults are filled in by the engine. */
  readonly options?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  readonly unsafe?: boolean;
  readonly variables?: ReadonlyMap<string, string> | undefined;
  /** The run's objects of a kind, for `context.objects`. Default: those in the text that is being fixed. */
  readonly objects?: ((kind: string, about?: string) => readonly Resource[]) | undefined;
  /** Objects of a kind that the user gave beside the files to fix. */
  readonly given?: ((kind: string, about?: string) => readonly Resource[]) | undefined;
  /** The object that the cluster has in place of this one. */
  readonly live?: ((resource: Resource) => Resource | undefined) | undefined;
  /** What can be known about a template that comes without the files around it. */
  readonly templateOf?: ((file: string, text: string) => Template) | undefined;
  /** Asked about each fix that would be applied. A declined fix stays as an open finding. */
  readonly accept?: ((proposal: Proposal) => boolean) | undefined;
  /** A finding that the user already knows of is marked, and is not fixed. It may be asked about more than once. */
  readonly isKnown?: ((identity: FindingIdentity) => boolean) | undefined;
}

/** The checks that the user chose. Each name is a transform's name or a check's id. */
export interface Selection {
  readonly only?: readonly string[] | undefined;
  readonly skip: readonly string[];
  /** Turned on beside `only`, and with the fixes that wait to be asked for. */
  readonly with: readonly string[];
  readonly strict?: boolean | undefined;
  readonly severities?: Readonly<Record<string, Severity>> | undefined;
  /** The transforms that could have been chosen. */
  readonly known: readonly Transform[];
}

/** What tells one finding from another, whatever its line and its wording. It holds no value but names. */
export interface FindingIdentity {
  readonly file: string;
  readonly check: string;
  /** Such as `Deployment/web`. */
  readonly object?: string | undefined;
  readonly namespace?: string | undefined;
  /** An item of a list goes by its name if it has one: `spec.containers[name=web].args[0]`. */
  readonly field?: string | undefined;
}

export interface Proposal {
  readonly transform: string;
  readonly check: string;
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

/** What other files say about one object. See `Resource` for the first three. */
export interface ObjectFacts {
  readonly partial?: boolean | undefined;
  readonly built?: Value | undefined;
  readonly incomplete?: boolean | undefined;
  /** The `apiVersion` that a chart computes. A fix calls `moveTo` in place of writing over the action. */
  readonly computedVersion?: { readonly value: string; moveTo(version: string): void } | undefined;
  /** The `kind` that a chart computes. */
  readonly computedKind?: string | undefined;
  /** Makes a fix unsafe, or withholds it. The reason is added to its message. It is not asked about substitution. */
  readonly restrict?: (edits: readonly Edit[], check: string) => Restriction | undefined;
}

export interface Source {
  /** May start with a byte order mark. */
  readonly text: string;
  /** The name that findings carry. */
  readonly file: string;
  /** Default: the whole text is YAML or JSON. */
  readonly format?: Format | undefined;
  /** The text is a template of a chart. */
  readonly template?: Template | undefined;
  /** The text configures a tool, and goes to the transforms' `configFile`. */
  readonly config?: (ConfigFile & Pick<ObjectFacts, "restrict">) | undefined;
  /** Replaces an object's id, when the text is a copy of one that `context.objects` lists under another. */
  readonly idFor?: ((id: string) => string) | undefined;
  /** When the text holds built objects, the one in a file that each was built from. */
  readonly originOf?: ((resource: Resource) => Resource | undefined) | undefined;
  /** Asked about each object, and again after each change. */
  readonly facts?: ((resource: Resource, objectId: string) => ObjectFacts | undefined) | undefined;
}

export interface Finding {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** A transform's name, or `syntax` for text that cannot be read. */
  readonly transform: string;
  /** Such as `deprecated-field/node-label`. The transform's name, if that has no checks. */
  readonly check: string;
  readonly severity: Severity;
  readonly message: string;
  readonly notes?: readonly string[] | undefined;
  readonly fix: "safe" | "unsafe" | null;
  /** The fix is part of the result. An error remains when this is false. */
  readonly applied: boolean;
  /** Such as `Deployment/web`. */
  readonly object?: string | undefined;
}

/** A finding, with what only the driver and the formats need. */
export interface TracedFinding extends Finding, FindingIdentity {
  /** `Settings.isKnown` knows it. Only with that setting does a finding have its namespace and field. */
  readonly known?: boolean | undefined;
  readonly objectId?: string | undefined;
  /** It tells a consequence of a fix that was applied, such as a change of behaviour. */
  readonly consequence?: boolean | undefined;
  /** A run shows only the first finding with this message. */
  readonly once?: boolean | undefined;
  /** The `apiVersion` that its fix gives the object. */
  readonly movesTo?: string | undefined;
  /** Its fix waits until the check is asked for by name. */
  readonly onRequest?: boolean | undefined;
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
  readonly text: string;
  /** In the order of their positions. */
  readonly findings: readonly TracedFinding[];
  /** In order. Empty when the text is unchanged. */
  readonly changes: readonly Change[];
  /** How many Kubernetes objects were read. */
  readonly objects: number;
  /** How many of those were checked. */
  readonly checked: number;
  /** The other objects, and the documents that could not be read, counted by reason: "no CRD", "a template". */
  readonly unchecked: ReadonlyMap<string, number>;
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

/** For what a transform threw. */
export function asTransformError({ name }: Transform, file: string, cause: unknown): TransformError {
  return new TransformError(name, file, cause instanceof Error ? cause.message : String(cause), { cause });
}
