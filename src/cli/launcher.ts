#!/usr/bin/env node
// Starts the bundled command from V8's compiled form of it, since compiling is most of a short run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "command.cjs");
const source = readFileSync(filename);

/**
 * V8 rejects a cache from another version of Node, but of the source it compares only the length. So the cache file
 * opens with the source that it was made from, which is quicker to compare than a hash is to compute.
 */
function readCache(): Buffer | undefined {
  try {
    const file = readFileSync(join(__dirname, "command.cache"));
    return source.equals(file.subarray(0, source.length)) ? file.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

const script = new Script(`(function (require, __filename, __dirname) {${source.toString("latin1")}\n})`, {
  filename,
  cachedData: readCache(),
});

/** The build runs this module too, and saves this afterwards. */
export const cacheFile = (): Buffer => Buffer.concat([source, script.createCachedData()]);

script.runInThisContext()(require, filename, __dirname);
