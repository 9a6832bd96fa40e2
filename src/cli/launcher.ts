#!/usr/bin/env node
// Starts the bundled command from V8's compiled form of it, since compiling is most of a short run.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

const filename = join(__dirname, "command.cjs");
// Another version of Node rejects the cache, and compiles as usual.
const cachedData = readFileSync(join(__dirname, "command.cache"));

/** The build runs this module too, and saves the script's cache afterwards. */
export const script = new Script(
  `(function (require, __filename, __dirname) {${readFileSync(filename, "latin1")}\n})`,
  {
    filename,
    cachedData,
  },
);
script.runInThisContext()(require, filename, __dirname);
