import type { Result } from "../engine/types.ts";
import type { Transform } from "../plugin/index.ts";
import type { Totals } from "./totals.ts";

export interface Terminal {
  readonly isTTY?: boolean | undefined;
  readonly columns?: number | undefined;
}

export interface Output extends Terminal {
  write(chunk: string | Uint8Array): unknown;
}

/** All that one file's part of a report depends on, besides its result. */
export interface RenderOptions {
  /** What becomes of the results. In `pipe` they go to stdout. */
  readonly mode: "dry-run" | "check" | "write" | "pipe";
  /** The run fails on findings of this severity or worse, fixable or not. */
  readonly failOn?: "error" | "warning" | undefined;
  /** The run fails if anything would change. */
  readonly failsOnChange?: boolean | undefined;
  /** Whether the text format prints the diff on stdout. */
  readonly diff: boolean;
  /** The transforms that run. */
  readonly transforms: readonly Pick<Transform, "name" | "description" | "checks">[];
  readonly verbosity?: "quiet" | "normal" | "verbose";
  readonly stdout: Terminal;
  readonly stderr: Terminal;
}

export interface ReportOptions extends RenderOptions {
  /** Such as "1.34". */
  readonly target: string;
  /** The version of manifix. */
  readonly version: string;
  readonly stdout: Output;
  readonly stderr: Output;
  /** Called before anything is printed, so that a progress bar can step aside. */
  readonly beforePrint?: () => void;
}

/** What a result does not say about its file. */
export interface FileDetails {
  /** Where the text is stored, with links resolved. Default: `Result.file`. */
  readonly path?: string | undefined;
  /** For a file that is not UTF-8: turns any part of its text into its bytes. */
  readonly encode?: ((text: string) => Uint8Array) | undefined;
  /** The result could not be written, so none of its fixes count as applied. */
  readonly unwritten?: boolean | undefined;
  /** It is not one of the files that were checked, and only adds findings. */
  readonly uncounted?: boolean | undefined;
}

/** A report is made in two steps, so that the first can run on any thread. An entry is plain data. */
export interface ReportFormat<Entry = unknown> {
  /** Makes a pure function that gives one file's entries. */
  renderer(options: RenderOptions): (result: Result, details: FileDetails) => Iterable<Entry>;
  printer(options: ReportOptions): Printer<Entry>;
}

export interface Printer<Entry> {
  add(entries: Iterable<Entry>): void;
  end(totals: Totals): void;
}
