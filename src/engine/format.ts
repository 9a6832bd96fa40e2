// How a kind of file that is not plain YAML enters the engine. The engine never asks which format it has.
import type { Cluster, Severity } from "../plugin/index.ts";
import type { Syntax } from "../template/find.ts";
import type { Result, Settings } from "./types.ts";

export interface Format {
  /** Which of the workspace's files belong together, such as a chart's, and how to fix them as one. */
  groups?(workspace: Workspace): FileGroup[] | Promise<FileGroup[]>;
  /** Where the YAML is in a file that holds other text too. */
  findYaml?(text: string, cluster: Cluster): FoundYaml;
}

/**
 * The files that a format may know of. Every path is relative to one folder, normalised, and has forward slashes (use
 * `posix` from node:path): `app/base/kustomization.yaml`, `../chart/Chart.yaml`.
 */
export interface Workspace {
  /** The files to fix that no earlier format has claimed. */
  readonly files: readonly string[];
  /**
   * The text of any file, among `files` or not. Undefined if it is missing, a folder, unreadable, too large or not
   * text. It is read anew each time, so that no format has to hold texts.
   */
  read(path: string): string | undefined;
  /** As `read`, for a file that is not text, such as a packed chart. */
  bytes(path: string): Uint8Array | undefined;
  /** Every file under a folder, at any depth and whatever its name. Empty if there is no such folder. */
  list(folder: string): string[];
  /** The path without the symbolic links in it. Itself, if it does not exist. */
  realPath(path: string): string;
  /**
   * Makes a value once, for every group that asks by this key. Asked again while it is being made, it gives undefined.
   * A format keeps what it has read between groups in no other way, since the cache must know what each depends on.
   */
  shared<T>(key: string, make: () => T): T | undefined;
  /** The folders that hold a folder of this name which the paths start from, or from inside. */
  above(name: string): string[];
}

/** Files that cannot be fixed apart, such as a Kustomize base and its patches. They are written together. */
export interface FileGroup {
  /** Some of `Workspace.files`, each in at most one group. */
  readonly files: readonly string[];
  /**
   * One result for each of `files` that `read` gives a text for, with that path as its `file`. It may be called again
   * with other settings.
   */
  fix(settings: Settings): Result[];
}

export interface FoundYaml {
  /** In order. */
  readonly regions: readonly Region[];
  readonly notices: readonly Notice[];
}

/** Whole lines of a file that hold a stream of YAML documents. They may all be indented. */
export interface Region {
  readonly start: number;
  readonly end: number;
  /** Default: `helm` when the text shows it, else `plain`. */
  readonly syntax?: Syntax;
  /** Why every fix here is unsafe. It is added to each message that has a fix. */
  readonly unsafe?: string;
  /** Its objects may be abridged, as examples often are, so a missing field is no fault. */
  readonly incomplete?: boolean;
  /** Text whose value is not known and is not ours to substitute, such as a shell's `$(date)`. In order. */
  readonly placeholders?: readonly { readonly start: number; readonly end: number }[];
}

/**
 * A finding that no transform made. It names a topic, and is reported by the check that adopts the topic, or not at
 * all. One that follows from a fix names that fix's check instead.
 */
export type Notice = ({ readonly topic: string } | { readonly check: string }) & {
  readonly offset: number;
  readonly severity: Severity;
  readonly message: string;
  readonly notes?: readonly string[] | undefined;
  readonly once?: boolean | undefined;
  /** It tells of an edit that the format has made. */
  readonly applied?: boolean | undefined;
  /** Such as `Deployment/web`. With `field`, it tells a baseline this notice from others of its check in the file. */
  readonly object?: string | undefined;
  readonly field?: string | undefined;
};
