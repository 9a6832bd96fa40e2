import type { Cluster } from "./cluster.ts";
import type { Edit, Field, Resource, Value } from "./field.ts";

/** An `error` is something that the target is certain to refuse or ignore. */
export type Severity = "error" | "warning" | "note";

/** A consequence of a fix, reported with it. */
export interface Warning {
  readonly field: Field;
  readonly message: string;
  /** Default: `warning`. */
  readonly severity?: "warning" | "note";
  /** Of all the warnings with this message, a run shows only the first. */
  readonly once?: boolean;
}

/** A finding has at most one fix, `safe` or `unsafe`. With neither it is work for a person. */
export interface ReportDetails {
  /** One of the transform's `checks`. */
  readonly check?: string | undefined;
  /** Default: that of the check, or else `warning`. */
  readonly severity?: Severity | undefined;
  /** Further sentences, shown below the message whether or not the fix is applied. */
  readonly notes?: readonly string[];
  /** Of all the findings without a fix that have this message, a run shows only the first. */
  readonly once?: boolean;
  /** Edits after which the cluster does what it did, or plainly was meant to. They apply whole or not at all. */
  readonly safe?: readonly Edit[] | undefined;
  /** Edits that may change behaviour, applied only with `--unsafe`. */
  readonly unsafe?: readonly Edit[] | undefined;
  readonly warnings?: readonly Warning[];
  /** Point at the field's key and not at its value. */
  readonly at?: "key" | undefined;
  /** Point at this offset of the field's `text`. */
  readonly offset?: number | undefined;
}

export interface Context {
  /** The message gives the cause and the remedy. An absent field is reported at its nearest ancestor. */
  report(field: Field, message: string, details?: ReportDetails): void;
  readonly cluster: Cluster;
  /** This transform's options, with their defaults filled in. */
  readonly options: Readonly<Record<string, string | undefined>>;
  /** The variables to substitute. Undefined unless substitution was asked for. */
  readonly variables: ReadonlyMap<string, string> | undefined;
  /** The template language around this object. Other Go and Jinja templates count as `plain`. */
  readonly syntax: "plain" | "helm" | "terraform";
  /** Turns template text into a key or value that is written as it stands, where any other string would be quoted. */
  placeholder(text: string): string;
  /**
   * The run's objects of a kind that the transform `gathers`, in any group, as they were written before any fix. They
   * come in the order of their files and cannot be edited. Each call gives the same array, so it can key a WeakMap.
   * With `about`, those that do not name that other kind may be left out unread, as when looking for one CRD.
   */
  objects(kind: string, about?: string): readonly Resource[];
  /**
   * Whether an ignore comment, an override or the baseline would hide this transform's finding at a field of one of the
   * `objects`, and so withhold its fix.
   */
  isLeftAlone(field: Field, check?: string): boolean;
  /** The documents in a string of YAML, such as an annotation's, to read only. Undefined if it is not YAML. */
  parse(text: string): Field[] | undefined;
  /** Counts this object in the summary as not checked. The reason is a few words, such as "no CRD". */
  notChecked(reason: string): void;
  /** Says that this object was held to its schema, so it counts as checked even if a later transform has no CRD for it. */
  checked(): void;
}

/** A YAML file that configures a tool, and is not an object for the cluster. */
export interface ConfigFile {
  readonly role: "kustomization" | "helm-values";
  /** What the files around it say about it, for the built-in transforms. Its shape is not part of the contract. */
  readonly facts?: Value | undefined;
}

/** One rule of a transform. Its id is `transform/check`, and works wherever the transform's name does. */
export interface Check {
  /** One sentence that says what it finds. */
  readonly description: string;
  /** A paragraph or two of Markdown: why it matters, what the fix does, and when that is unsafe. */
  readonly details?: string;
  /** A link to the documentation or code that the rule comes from. */
  readonly source?: string;
  /** The severity of its findings, unless a report gives another. Default: `warning`. */
  readonly severity?: Severity;
  /** Error messages that it cures. `…` stands for a part that varies. */
  readonly cures?: readonly string[];
  /** Its warnings are what kubectl's strict validation refuses, so `--strict` makes them errors. */
  readonly strict?: boolean;
  /**
   * Except for errors, its fixes apply only when `--only` or `--with` names it or its transform. With "or-unsafe",
   * `--unsafe` asks for them too.
   */
  readonly onRequest?: boolean | "or-unsafe";
  /** Its finding is dropped where an earlier transform, which knows better, has one at the same field. */
  readonly defers?: boolean;
  /** The transform that used to make this finding. Its name still chooses and silences the check. */
  readonly formerly?: string;
  /**
   * Findings that a file format raises by itself are reported as this check's. With the topic `retired-version`, for
   * example, it reports the removed versions in text that cannot be migrated. For the built-in transforms.
   */
  readonly topic?: string;
}

export interface Option {
  readonly description: string;
  /** Without choices, any string is taken. */
  readonly choices?: readonly string[];
  readonly default?: string;
  /** For a built-in transform, the command has a flag of this option's name. A `names` flag may be repeated. */
  readonly flag?: "value" | "names";
}

/** What `manifix explain` prints. The texts are Markdown. */
export interface Page {
  readonly finds: string;
  readonly why: string;
  /** Which fixes are unsafe, and why. */
  readonly unsafe?: string;
  /** Error messages that this transform cures. `…` stands for a part that varies. */
  readonly cures?: readonly string[];
}

export interface Transform {
  /** Lower-case words joined by hyphens. */
  readonly name: string;
  /** One sentence. */
  readonly description: string;
  readonly options?: Readonly<Record<string, Option>>;
  readonly page?: Page;
  /** By name, in lower-case words joined by hyphens. */
  readonly checks?: Readonly<Record<string, Check>>;
  /**
   * The kinds that it asks `context.objects` for. A function can choose them by whether the run has some kind at all,
   * which keeps other runs from holding objects in memory for nothing.
   */
  readonly gathers?: readonly string[] | ((has: (kind: string) => boolean) => readonly string[]);
  /** Whether `resource` need be called for such objects. It is asked once for each pair; unknown values are empty. */
  concerns?(apiVersion: string, kind: string, cluster: Cluster): boolean;
  /** Whether this object is one that it exists to migrate. A run that meets some while a pack is off says so. */
  isOld?(resource: Resource): boolean;
  /**
   * Runs once, before the other transforms, and what it writes is kept out of every message. The others run in turn
   * until none changes anything, so their fixes must remove their own cause.
   */
  readonly substitutes?: boolean;
  resource(resource: Resource, context: Context): void;
  /** Called with the root of a `kustomization.yaml`, or of a chart's `values.yaml`. */
  configFile?(root: Field, file: ConfigFile, context: Context): void;
}
