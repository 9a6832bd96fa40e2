import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "./errors.ts";
import type { Input } from "./input.ts";

export interface Write {
  readonly input: Input;
  readonly bytes: Uint8Array;
}

export interface WriteFailure {
  readonly message: string;
  /** The files that still hold their old bytes. */
  readonly unwritten: readonly Input[];
}

const TEMPORARY = /^\.manifix-(\d+)-\d+\.tmp$/;
const sweptFolders = new Set<string>();

/**
 * Replaces files that belong together. Each new text is on disk in full before any file is replaced, and replacing is
 * a rename, so a file is never seen half written. (write-file-atomic cannot stage several files, and takes the short
 * write of a full disk for a success.)
 */
export function writeTogether(writes: readonly Write[]): WriteFailure | undefined {
  const staged = writes.map((write, index) => {
    return { ...write, temporary: join(dirname(write.input.real), `.manifix-${process.pid}-${index}.tmp`) };
  });
  for (const step of [stage, checkUnchanged, replace]) {
    for (const [index, write] of staged.entries()) {
      try {
        step(write);
      } catch (error) {
        for (const { temporary } of staged) discard(temporary);
        const unwritten = staged.slice(step === replace ? index : 0).map(({ input }) => input);
        return { message: describe(write.input, causeOf(error), unwritten, staged.length), unwritten };
      }
    }
  }
  return undefined;
}

type Staged = Write & { readonly temporary: string };

function stage({ input, bytes, temporary }: Staged): void {
  const stats = fs.statSync(input.real);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  // A rename would replace a read-only file without complaint.
  if ((stats.mode & 0o222) === 0) throw new Error("it is read-only");
  fs.accessSync(input.real, fs.constants.W_OK);
  sweep(dirname(temporary));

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

function replace({ input, temporary }: Staged): void {
  fs.renameSync(temporary, input.real);
}

function describe(failed: Input, cause: string, unwritten: readonly Input[], total: number): string {
  const message = `cannot write ${failed.name}: ${cause}. It is left as it was`;
  const others = unwritten.filter((input) => input !== failed).map(({ name }) => name);
  const also = others.length > 0 ? `, like the files that must change with it (${others.join(", ")})` : "";
  const torn = unwritten.length < total ? "; others of its chart or Kustomize tree were already written" : "";
  return message + also + torn;
}

/** Removes the temporary files of runs that were killed. */
function sweep(folder: string): void {
  if (sweptFolders.has(folder)) return;
  sweptFolders.add(folder);
  for (const name of fs.readdirSync(folder)) {
    const pid = Number(TEMPORARY.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isRunning(pid))) discard(join(folder, name));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function discard(temporary: string): void {
  try {
    fs.unlinkSync(temporary);
  } catch {
    // It was never made, or the failure that is being reported keeps it there.
  }
}
