import type { Cluster, Context, Severity } from "../plugin/index.ts";

export type Syntax = Context["syntax"];

/** Whole lines of a file that hold a stream of YAML documents. They may all be indented. */
export interface Region {
  readonly start: number;
  readonly end: number;
  /** Default: `helm` when the text shows it, else `plain`. */
  readonly syntax?: Syntax;
  /** Why every fix here is unsafe. It is added to each message that has a fix. */
  readonly unsafe?: string;
}

/** A finding about the file around the YAML. It has no fix. */
export interface Notice {
  readonly offset: number;
  readonly transform: string;
  readonly severity: Severity;
  readonly message: string;
}

/** Finds the YAML in one kind of file. Regions come in order. */
export type Host = (text: string, cluster: Cluster) => { regions: Region[]; notices: Notice[] };
