#!/usr/bin/env node
// Starts the bundled command with V8's cache of its compiled code, since compiling takes longer than fixing a manifest.
// This file is built as CommonJS, whose loader starts sooner. scripts/build/command.ts tells what the bundles hold.
import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

interface Bundle {
  readonly source: Buffer;
  readonly script: Script;
  readonly module: { exports: Record<string, () => unknown> };
}

const bundles = new Map<string, Bundle>();
const mayHavePaths = process.argv.slice(2).some((argument) => !argument.startsWith("-"));
/** A run over files uses twice as much of the command as a pipe does, and has a larger cache, which is slower to read. */
const cacheNameOf = (name: string) => (name === "command" && mayHavePaths ? "command-whole" : name);
const builtCacheOf = (name: string) =>
  join(__dirname, `${cacheNameOf(name)}-${process.versions.v8}-${process.arch}.cache`);

/**
 * V8 compares only the length of the source with a cache. So a cache file opens with the source that it was made from,
 * which is quicker to compare than a hash is to compute.
 */
function readCache(path: string, source: Buffer): Buffer | undefined {
  try {
    const file = readFileSync(path);
    return source.equals(file.subarray(0, source.length)) ? file.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** V8 caches only the functions that have run. The build calls this too. */
export function saveCache(name: string, path = builtCacheOf(name)): void {
  const { source, script } = bundles.get(name) as Bundle;
  const temporary = `${path}.${process.pid}`;
  writeFileSync(temporary, Buffer.concat([source, script.createCachedData()]), { flag: "wx", mode: 0o644 });
  renameSync(temporary, path);
}

/**
 * A place in Node's own compile cache, which Node 22 and later have. Left to itself, Node would save the code before
 * any of it has run, which spares only half of the compiling.
 */
function pathInNodeCache(name: string): string | undefined {
  const modules: object = process.getBuiltinModule("node:module");
  const node = modules as { enableCompileCache?(): unknown; getCompileCacheDir?(): string | undefined };
  node.enableCompileCache?.();
  const folder = node.getCompileCacheDir?.();
  const stats = folder ? statSync(folder, { throwIfNoEntry: false }) : undefined;
  // It is under the shared temporary folder, and what it holds is run.
  const isPrivate = stats && (!process.getuid || (stats.uid === process.getuid() && (stats.mode & 0o002) === 0));
  return folder && isPrivate ? join(folder, name) : undefined;
}

function saveAtExit(name: string, path: string): void {
  const fixesNothing = /^(?:--version|--help|-h|--get-yargs-completions|completion|explain|envsubst|lsp|\0worker)$/;
  process.on("exit", (code) => {
    try {
      if (code < 2 && !fixesNothing.test(process.argv[2] ?? "")) saveCache(name, path);
    } catch {
      // The next start is only slower.
    }
  });
}

function load(name: string): Bundle["module"]["exports"] {
  const loaded = bundles.get(name);
  if (loaded) return loaded.module.exports;
  const filename = join(__dirname, `${name}.cjs`);
  const source = readFileSync(filename);
  const built = readCache(builtCacheOf(name), source);
  const ownPath = built ? undefined : pathInNodeCache(`manifix-${cacheNameOf(name)}-${source.length}.cache`);
  const cachedData = ownPath ? readCache(ownPath, source) : built;
  const script = new Script(source.toString("latin1"), { filename, cachedData });
  if (ownPath && (!cachedData || script.cachedDataRejected)) saveAtExit(name, ownPath);

  const module = { exports: {} };
  bundles.set(name, { source, script, module });
  script.runInThisContext()(requireBundled, module, filename, __dirname);
  return module.exports;
}

/** As `require`. `./command.cjs#src/a.ts` is one module of a bundle. */
function requireBundled(specifier: string): unknown {
  if (!specifier.startsWith("./")) return require(specifier);
  const [file = "", id] = specifier.split("#");
  const exported = load(file.slice("./".length, -".cjs".length));
  return id ? exported[id]?.() : exported;
}

load("command");
