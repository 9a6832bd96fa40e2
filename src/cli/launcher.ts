#!/usr/bin/env node
// Starts the bundled command with V8's cache of its compiled code, since compiling takes longer than fixing a manifest.
// This file is built as CommonJS, whose loader starts sooner.
import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "command.cjs");
const source = readFileSync(filename);
const builtCache = `command-${process.versions.v8}-${process.arch}.cache`;

/**
 * V8 compares only the length of the source with a cache. So a cache file opens with the source that it was made from,
 * which is quicker to compare than a hash is to compute.
 */
function readCache(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path);
    return source.equals(file.subarray(0, source.length)) ? file.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** V8 caches only the functions that have run. The build calls this too. */
export function saveCache(path = join(__dirname, builtCache)): void {
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, Buffer.concat([source, script.createCachedData()]), { flag: "wx", mode: 0o644 });
  renameSync(temporary, path);
}

/**
 * A place in Node's own compile cache, which Node 22 and later have. Left to itself, Node would save the code before
 * any of it has run, which spares only half of the compiling.
 */
function pathInNodeCache(): string | undefined {
  const modules: object = process.getBuiltinModule("node:module");
  const node = modules as { enableCompileCache?(): unknown; getCompileCacheDir?(): string | undefined };
  node.enableCompileCache?.();
  const folder = node.getCompileCacheDir?.();
  const stats = folder ? statSync(folder, { throwIfNoEntry: false }) : undefined;
  // It is under the shared temporary folder, and what it holds is run.
  const isPrivate = stats && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o002) === 0));
  return folder && isPrivate ? join(folder, `manifix-${source.length}.cache`) : undefined;
}

const built = readCache(join(__dirname, builtCache));
const ownPath = built ? undefined : pathInNodeCache();
const cachedData = ownPath ? readCache(ownPath) : built;
const script = new Script(`(function (require, __filename, __dirname) {${source.toString("latin1")}\n})`, {
  filename,
  cachedData,
});

if (ownPath && (!cachedData || script.cachedDataRejected)) {
  const fixesNothing = /^(?:--version|--help|-h|--get-yargs-completions|completion|explain|envsubst)$/;
  process.on("exit", (code) => {
    try {
      if (code < 2 && !fixesNothing.test(process.argv[2] ?? "")) saveCache(ownPath);
    } catch {
      // The next start is only slower.
    }
  });
}

script.runInThisContext()(require, filename, __dirname);
