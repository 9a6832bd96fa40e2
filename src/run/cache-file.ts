// A cache's folder has one file for each choice of settings. The file opens with a digest of the rest.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, type Log } from "./errors.ts";
import { tryRead } from "./read.ts";
import { discard } from "./recover.ts";
import { digestOf } from "./trace.ts";

const MOST_FILES = 8;
const OWN_FILE = /^manifix-[\w-]{43}\.cache(?:\.\d+)?$/;

const pathOf = (folder: string, key: string) => join(folder, `manifix-${key}.cache`);

/** Undefined when it is missing or damaged. */
export function readCacheFile(folder: string, key: string): Buffer | undefined {
  const file = tryRead(pathOf(folder, key));
  const body = file?.subarray(key.length);
  return body && file?.toString("latin1", 0, key.length) === digestOf(key + digestOf(body)) ? body : undefined;
}

/** A cache that cannot be written fails nothing. */
export function writeCacheFile(folder: string, key: string, body: Buffer, log: Log): void {
  const path = pathOf(folder, key);
  const temporary = `${path}.${process.pid}`;
  try {
    // A folder that was there already may hold what Git should see.
    if (!existsSync(folder) && mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, ".gitignore"), "*\n");
    writeFileSync(temporary, Buffer.concat([Buffer.from(digestOf(key + digestOf(body))), body]), { flag: "wx" });
    renameSync(temporary, path);
  } catch (error) {
    discard(temporary);
    log.note(`cannot write the cache in ${folder}: ${causeOf(error)}.`);
    return;
  }
  const files = readdirSync(folder)
    .filter((name) => OWN_FILE.test(name))
    .map((name) => ({ name, time: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  for (const { name } of files.sort((a, b) => b.time - a.time).slice(MOST_FILES)) discard(join(folder, name));
}
