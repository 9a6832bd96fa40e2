// The code of plugins, for the cache's key.
import { createRequire } from "node:module";
import { dirname, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createJiti } from "jiti";
import { tryRead } from "./read.ts";

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]+)["'`]/g;

/** These modules and all that they import, by path. Node does not list its ES modules, so imports are followed here. */
export function codeOf(modules: readonly string[]): Map<string, Uint8Array> {
  const jiti = createJiti(import.meta.url, { fsCache: false });
  const own = dirname(fileURLToPath(import.meta.url)) + sep;
  // Node's list has what a plugin required by a computed name.
  const required = Object.keys(createRequire(import.meta.url).cache);
  const paths = new Set([
    ...modules,
    ...required.filter((path) => !path.startsWith(own) && !/[\\/]jiti[\\/]/.test(path)),
  ]);
  const code = new Map<string, Uint8Array>();
  for (const path of paths) {
    const bytes = tryRead(path);
    if (!bytes) continue;
    code.set(path, bytes);
    for (const [, name = ""] of bytes.toString().matchAll(SPECIFIER)) {
      const url = name === "manifix" ? undefined : jiti.esmResolve(name, { try: true, parentURL: pathToFileURL(path) });
      if (url?.startsWith("file:")) paths.add(fileURLToPath(url));
    }
  }
  return code;
}
