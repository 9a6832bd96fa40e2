import type { Result } from "../engine/types.ts";
import type { Transform } from "../plugin/index.ts";
import type { Totals } from "./totals.ts";

export const FORMATS = ["text", "json", "sarif", "github", "markdown"] as const;

export interface Output {
  write(chunk: string | Uint8Array): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

export interface ReportOptions {
  /** Any but `text` is printed on stdout, in place of the diff. */
  readonly format: (typeof FORMATS)[number];
  /** What becomes of the results. In `pipe` they go to stdout. */
  readonly mode: "dry-run" | "check" | "write" | "pipe";
  /** Whether the text format prints the diff on stdout. */
  readonly diff: boolean;
  /** Such as "1.34". */
  readonly target: string;
  /** The version of manifix. */
  readonly version: string;
  /** The transforms that run. */
  readonly transforms: readonly Pick<Transform, "name" | "description">[];
  readonly verbosity?: "quiet" | "normal" | "verbose";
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
}

/** One format. It keeps no file's text. */
export interface Printer {
  add(result: Result, details: FileDetails): void;
  end(totals: Totals): void;
}
