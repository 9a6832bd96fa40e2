import type { Result, Settings } from "../engine/types.ts";

/**
 * What a group finder may know. Every path is relative to the working directory, normalised, and has forward slashes
 * (use `posix` from node:path): `app/base/kustomization.yaml`, `../chart/Chart.yaml`.
 */
export interface Workspace {
  /** The files to fix that no earlier finder has claimed. */
  readonly files: readonly string[];
  /**
   * The text of any file, among `files` or not. Undefined if it is missing, a folder, unreadable, too large or not
   * text. It is read from disk each time, so that no finder has to hold texts.
   */
  read(path: string): string | undefined;
  /** Every file under a folder, at any depth and whatever its name. Empty if there is no such folder. */
  list(folder: string): string[];
  /** The folders that hold a folder of this name which the working directory is, or is inside. */
  above(name: string): string[];
}

/** Files that cannot be fixed apart, such as a Kustomize base and its patches. They are written together. */
export interface Group {
  /** Some of `Workspace.files`, each in at most one group. */
  readonly files: readonly string[];
  /**
   * One result for each of `files` that `read` gives a text for, with that path as its `file`. It may be called again
   * with other settings.
   */
  fix(settings: Settings): Result[];
}

export type GroupFinder = (workspace: Workspace) => Group[] | Promise<Group[]>;
