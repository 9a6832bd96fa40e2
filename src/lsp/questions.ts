// What the server asks a project's checker. Every path is absolute, with links resolved.
import type { TracedFinding } from "../engine/types.ts";
import type { Splice } from "../text/splice.ts";

/** Where the user would run `manifix .` */
export interface Place {
  readonly root: string;
  readonly config: string | undefined;
  /** False for a stray file, whose folder may be as large as the user's home. */
  readonly searches: boolean;
}

export interface OpenFile {
  readonly path: string;
  readonly text: string;
  /** It belongs to this project. The others only take the place of what is on disk. */
  readonly isOwn: boolean;
}

export interface Problem extends TracedFinding {
  /** What its fix brings about. */
  readonly consequences: readonly string[];
  /** The document that its check rests on. */
  readonly link: string | undefined;
}

export interface FileEdit {
  readonly path: string;
  readonly original: string;
  readonly splices: readonly Splice[];
}

/** An action that is not on offer has no edits. */
export interface Questions {
  /** Loads the config. `watch` names the files and folders that the settings came from, also after a failure. */
  start(flags: readonly string[], place: Place): { notes: string[]; watch: string[]; failure?: string };
  update(open: readonly OpenFile[], diskChanged: boolean): void;
  problems(path: string): Problem[];
  fixAll(path: string): FileEdit[];
  fixOne(path: string, problem: Problem): FileEdit[];
  ignore(path: string, problem: Problem): FileEdit[];
}

export interface Question {
  readonly name: keyof Questions;
  readonly args: readonly unknown[];
}

/** They come in the order of the questions. */
export type Answer = { readonly value?: unknown; readonly failure?: string };
