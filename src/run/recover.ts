// Finishes the writing of a run that was killed. A chart or Kustomize tree that is half migrated cannot be fixed
// afresh, since the moved objects no longer show what their patches must follow. So before the first of several
// renames, a journal lists them all.

import { existsSync, lstatSync, readdirSync, renameSync, unlinkSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { causeOf, type Log } from "./errors.ts";
import type { Found } from "./find.ts";
import type { Input } from "./input.ts";
import { displayName } from "./paths.ts";
import { readFile } from "./read.ts";
import { digestOf } from "./trace.ts";

/** A file's path from the journal's folder, and the digest of its old bytes. Its index names its temporary file. */
type Entry = readonly [path: string, digest: string];

const LEFTOVER = /^\.manifix-(\d+)-(\d+|journal)\.tmp$/;
/** No live run keeps a temporary file this long, so its process id has gone to another program. */
const ABANDONED_AFTER_MS = 60_000;

export function temporaryName(pid: number, index: number | "journal"): string {
  return `.manifix-${pid}-${index}.tmp`;
}

/**
 * The journals to write for these files, by path. The first file's folder gets the list, and each other folder gets the
 * way to it, so that a run on any part of the tree finds it. The list comes last: until it is there, nothing counts.
 */
export function journalsFor(inputs: readonly Input[]): Map<string, string> {
  if (inputs.length < 2) return new Map();
  const [home = "", ...others] = new Set(inputs.map(({ real }) => dirname(real)));
  const entries = inputs.map(({ real, bytes }): Entry => [relative(home, real), digestOf(bytes)]);
  const journal = (folder: string, content: string | Entry[]) =>
    [join(folder, temporaryName(process.pid, "journal")), JSON.stringify(content)] as const;
  return new Map([...others.map((folder) => journal(folder, relative(folder, home))), journal(home, entries)]);
}

/** Finishes what killed runs began in the folders of these files, and removes their temporary files. */
export function recoverAround(files: readonly Found[], log: Log): void {
  for (const folder of new Set(files.map(({ real }) => dirname(real)))) {
    const leftovers = namesIn(folder).flatMap((name) => {
      const [, pid, index] = LEFTOVER.exec(name) ?? [];
      return pid ? [{ path: join(folder, name), pid: Number(pid), isJournal: index === "journal" }] : [];
    });
    try {
      const abandoned = leftovers.filter(({ path, pid }) => isAbandoned(path, pid));
      for (const { pid, isJournal } of abandoned) if (isJournal) finish(folder, pid, log);
      for (const { path } of abandoned) discard(path);
    } catch (error) {
      log.fail(`cannot finish the writing that an earlier run began in ${nameOf(folder)}: ${causeOf(error)}.`);
    }
  }
}

function finish(start: string, pid: number, log: Log): void {
  const journalIn = (folder: string) => join(folder, temporaryName(pid, "journal"));
  const way = readJournal(journalIn(start));
  const home = typeof way === "string" ? resolve(start, way) : start;
  const entries = readJournal(journalIn(home));
  if (!Array.isArray(entries)) return;

  const files = entries.map(([name, digest], index) => {
    const path = resolve(home, name);
    const temporary = join(dirname(path), temporaryName(pid, index));
    const isOld = existsSync(path) && digestOf(readFile(path)) === digest;
    return { path, temporary, isOld, isPending: existsSync(temporary) };
  });
  const pending = files.filter(({ isPending }) => isPending);
  const names = pending.map(({ path }) => nameOf(path)).join(", ");
  // Since the kill, someone may have edited a pending file or restored a written one.
  if (files.every(({ isOld, isPending }) => isOld === isPending)) {
    for (const { temporary, path } of pending) renameSync(temporary, path);
    if (pending.length > 0) log.note(`finished the writing that an earlier run began: ${names}.`);
  } else if (pending.length > 0 && files.some(({ isOld, isPending }) => !isOld && !isPending)) {
    log.fail(
      `an earlier run was stopped before it wrote ${names}, and files have been edited since. ` +
        "Restore the whole chart or Kustomize tree from version control, then run again.",
    );
  }
  for (const folder of new Set([home, ...files.map(({ path }) => dirname(path))])) discard(journalIn(folder));
  for (const { temporary } of pending) discard(temporary);
}

/** Undefined for one that is missing or was not written to its end. */
function readJournal(path: string): string | Entry[] | undefined {
  try {
    return JSON.parse(readFile(path).toString());
  } catch {
    return undefined;
  }
}

function isAbandoned(path: string, pid: number): boolean {
  const written = lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (pid === process.pid || Date.now() - written > ABANDONED_AFTER_MS) return true;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "EPERM";
  }
}

export function discard(temporary: string): void {
  try {
    unlinkSync(temporary);
  } catch {
    // It was never made, or the failure that is being reported keeps it there.
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // A file may be readable in a folder that is not.
    return [];
  }
}

function nameOf(path: string): string {
  return displayName(path) || ".";
}
