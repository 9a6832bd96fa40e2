// Notes what a job looks at beside its own files, so that the cache can tell when its result no longer holds.
import { remembered } from "../text/remembered.ts";
import type { Input } from "./input.ts";

/** A method of the workspace and its path, or the gathered objects of a kind. */
export type Question = `${"bytes" | "list" | "realPath" | "kind"} ${string}`;
/** Each question, with the digest of its answer. */
export type Answers = Map<Question, string>;

let crypto: typeof import("node:crypto") | undefined;

export function digestOf(data: string | Uint8Array): string {
  // It is slow to load, and only a cache or a journal needs it.
  crypto ??= process.getBuiltinModule("node:crypto");
  return crypto.hash("sha256", data, "hex");
}

/** What a job's result was made from. Contents are compared, and never times: two writes can share a timestamp. */
export interface Evidence {
  /** The digest of its own files. */
  readonly own: string;
  /** What else it looked at. */
  readonly answers: Answers | undefined;
}

export function digestOfInputs(inputs: readonly Input[]): string {
  // A report has a file's name, and a diff its real path.
  let digest = "";
  for (const { name, real, bytes } of inputs) digest += `${name}\0${real}\0${digestOf(bytes)}`;
  return digest;
}

export class Trace {
  /** Undefined while nobody listens. */
  private answers: Answers | undefined;
  private readonly shared = new Map<string, { value?: unknown; answers?: Answers }>();

  note(question: Question, answer: () => string): void {
    if (this.answers) remembered(this.answers, question, answer);
  }

  /** Adds what is asked to `answers`, until the function that it returns is called. */
  listen(answers: Answers): () => void {
    const outer = this.answers;
    this.answers = answers;
    return () => {
      this.answers = outer;
    };
  }

  /** As `Workspace.shared`. Whoever gets the value depends on all that was read to make it. */
  share<T>(key: string, make: () => T): T | undefined {
    let entry = this.shared.get(key);
    if (!entry) {
      entry = this.answers ? { answers: new Map() } : {};
      this.shared.set(key, entry);
      const stop = entry.answers && this.listen(entry.answers);
      try {
        entry.value = make();
      } catch (error) {
        this.shared.delete(key);
        throw error;
      } finally {
        stop?.();
      }
    }
    for (const [question, answer] of entry.answers ?? []) this.note(question, () => answer);
    return entry.value as T | undefined;
  }
}
