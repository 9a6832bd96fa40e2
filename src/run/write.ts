import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "./errors.ts";
import type { Input } from "./input.ts";
import { discard, journalsFor, temporaryName } from "./recover.ts";

export interface Write {
  readonly input: Input;
  readonly bytes: Uint8Array;
}

export interface WriteFailure {
  readonly message: string;
  /** The files that still hold their old bytes. */
  readonly unwritten: readonly Input[];
}

type Staged = Write & { readonly temporary: string };

/**
 * Replaces files that belong together. Each new text is on disk in full before any file is replaced, and replacing is
 * a rename, so a file is never seen half written. (write-file-atomic cannot stage several files, and takes the short
 * write of a full disk for a success.)
 */
export function writeTogether(writes: readonly Write[]): WriteFailure | undefined {
  const staged = writes.map((write, index) => {
    return { ...write, temporary: join(dirname(write.input.real), temporaryName(process.pid, index)) };
  });
  const journals = journalsFor(writes.map(({ input }) => input));
  let current = staged[0] as Staged;
  let replaced = 0;
  try {
    for (current of staged) stage(current);
    for (current of staged) checkUnchanged(current);
    for (const [path, text] of journals) fs.writeFileSync(path, text, { flag: "wx", flush: true });
    for (current of staged) {
      fs.renameSync(current.temporary, current.input.real);
      replaced++;
    }
  } catch (error) {
    const unwritten = staged.slice(replaced).map(({ input }) => input);
    // Once a file is replaced, the journal and the other texts must stay for the next run.
    if (replaced === 0) [...journals.keys(), ...staged.map(({ temporary }) => temporary)].forEach(discard);
    return { message: describe(current.input, causeOf(error), unwritten, replaced), unwritten };
  }
  [...journals.keys()].forEach(discard);
  return undefined;
}

function stage({ input, bytes, temporary }: Staged): void {
  const stats = fs.statSync(input.real);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  // A rename would replace a read-only file without complaint.
  if ((stats.mode & 0o222) === 0) throw new Error("it is read-only");
  fs.accessSync(input.real, fs.constants.W_OK);

  fs.writeFileSync(temporary, bytes, { flag: "wx", mode: 0o600, flush: true });
  try {
    fs.chownSync(temporary, process.getuid?.() === 0 ? stats.uid : -1, stats.gid);
  } catch {
    // Not every user or file system may keep the owner. The file is then the writer's, as after most editors.
  }
  fs.chmodSync(temporary, stats.mode);
}

function checkUnchanged({ input }: Staged): void {
  if (!fs.readFileSync(input.real).equals(input.bytes)) throw new Error("it changed after it was read");
}

function describe(failed: Input, cause: string, unwritten: readonly Input[], replaced: number): string {
  const others = unwritten.filter((input) => input !== failed).map(({ name }) => name);
  const also = others.length > 0 ? `, and so are the files that must change with it (${others.join(", ")})` : "";
  const torn = replaced > 0 ? " Other files of its chart or Kustomize tree were written: run again to finish." : "";
  return `cannot write ${failed.name}: ${cause}. It is unchanged${also}.${torn}`;
}
