import type { Cluster } from "./cluster.ts";
import type { Edit, Field, Resource } from "./field.ts";

/** An `error` is something that the target is certain to refuse or ignore. */
export type Severity = "error" | "warning" | "note";

/** A consequence of a fix, reported with it. */
export interface Warning {
  readonly field: Field;
  readonly message: string;
  /** Default: `warning`. */
  readonly severity?: "warning" | "note";
}

/** A finding has at most one fix, `safe` or `unsafe`. With neither it is work for a person. */
export interface ReportDetails {
  /** Default: `warning`. */
  readonly severity?: Severity;
  /** Edits after which the cluster does what it did, or plainly was meant to. They apply whole or not at all. */
  readonly safe?: readonly Edit[];
  /** Edits that may change behaviour, applied only with `--unsafe`. */
  readonly unsafe?: readonly Edit[];
  readonly warnings?: readonly Warning[];
  /** Point at the field's key and not at its value. */
  readonly at?: "key";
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
}

export interface Option {
  readonly description: string;
  /** Without choices, any string is taken. */
  readonly choices?: readonly string[];
  readonly default?: string;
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
  /**
   * Runs once, before the other transforms, and what it writes is kept out of every message. The others run in turn
   * until none changes anything, so their fixes must remove their own cause.
   */
  readonly substitutes?: boolean;
  resource(resource: Resource, context: Context): void;
}
