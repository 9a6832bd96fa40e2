// Builds dist/. With --no-types it skips the declarations, which tests of the command do not need.
// --readable keeps the command's names and line breaks, for profiling.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { bundleCommand } from "./build/command.ts";
import { thirdPartyNotices } from "./build/notices.ts";

const PUBLIC_TYPES = ["index.d.ts", "plugin", "testing/index.d.ts", "testing/fixture.d.ts"];
const WASM = ["web-tree-sitter/web-tree-sitter.wasm", "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm"];

/** The bundles find the HCL parser's two files beside them. */
const wasmBeside: Plugin = {
  name: "wasm-beside",
  setup: ({ onLoad }) =>
    onLoad({ filter: /terraform[\\/]wasm\.ts$/ }, () => ({
      contents: `
        import { readFileSync } from "node:fs";
        export const [runtime, grammar] = [0, 1].map((index) => readFileSync(new URL("hcl-" + index + ".wasm", import.meta.url)));`,
    })),
};

/** As it loads, picocolors opens process.stdout to see whether it is a terminal. That is slow, and manifix tells it. */
const coloursUnasked: Plugin = {
  name: "colours-unasked",
  setup: ({ onLoad }) =>
    onLoad({ filter: /picocolors\.js$/ }, ({ path }) => ({
      contents: `const process = {};${readFileSync(path, "utf8")}`,
    })),
};

const shared: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: ["jiti"],
  plugins: [wasmBeside],
  // Plain assignments make an instance several times faster than class fields do.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
};

rmSync("dist", { recursive: true, force: true });
const [command, library, server] = await Promise.all([
  bundleCommand(
    {
      ...shared,
      plugins: [wasmBeside, coloursUnasked],
      format: "cjs",
      alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
      minify: !process.argv.includes("--readable"),
      legalComments: "none",
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__meta.url" },
      banner: {
        js: '"use strict"; const __meta = { get url() { return require("node:url").pathToFileURL(__filename).href; } };',
      },
    },
    readFileSync("scripts/build/warm-up.yaml"),
  ),
  build({
    ...shared,
    entryPoints: { index: "src/index.ts", testing: "src/testing/index.ts", "lsp-checker": "src/lsp/checker/main.ts" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    metafile: true,
    banner: {
      js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
    },
  }),
  build({ ...shared, entryPoints: ["src/lsp/main.ts"], outfile: "dist/lsp.cjs", format: "cjs", metafile: true }),
  build({ ...shared, entryPoints: ["src/cli/launcher.ts"], outfile: "dist/manifix.cjs", format: "cjs" }),
]).catch((error) => {
  // esbuild has printed its own errors.
  if (!error.errors) console.error(error);
  process.exit(1);
});

chmodSync("dist/manifix.cjs", 0o755);
for (const [index, file] of WASM.entries()) copyFileSync(`node_modules/${file}`, `dist/hcl-${index}.wasm`);
const inputs = [...command, ...Object.keys({ ...library.metafile.inputs, ...server.metafile.inputs })];
writeFileSync(
  "dist/THIRD-PARTY-NOTICES.md",
  thirdPartyNotices([...inputs, ...WASM.map((file) => `node_modules/${file}`)]),
);

// The launcher reads the bundle as Latin-1, which is faster. esbuild escapes all other characters but those in a regex.
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const bundles = ["command", "features", "yaml"].map((name) => `dist/${name}.cjs`);
const codes = bundles.map((file) => readFileSync(file, "utf8").replace(/[\u0080-\uFFFF]/g, escaped));
const digest = createHash("sha256").update(codes.join()).digest("hex");
// Each is one function, which the launcher calls.
for (const [index, code] of codes.entries())
  writeFileSync(
    bundles[index] as string,
    `(function (require, module, __filename, __dirname) {${code.replace("MANIFIX_BUILD_DIGEST", digest)}})`,
  );

/**
 * V8 caches only the functions that it has compiled, so the command migrates something first. `off` are V8's flags to
 * turn off meanwhile. With `sparkplug` on, V8 would compile to machine code at once whatever was hot in this run.
 */
function saveCaches(names: readonly string[], off: readonly string[], input: string, ...args: string[]): void {
  const setFlags = (prefix: string) =>
    `require("node:v8").setFlagsFromString("${off.map((flag) => prefix + flag).join(" ")}");`;
  const script = `${setFlags("--no-")}
    const { saveCache } = require("./dist/manifix.cjs");
    process.on("exit", () => {
      ${setFlags("--")}
      for (const name of ${JSON.stringify(names)}) saveCache(name);
    });`;
  execFileSync(process.execPath, ["--eval", script, "manifix", "--no-config", "--keep-going", ...args], {
    input: readFileSync(`scripts/build/${input}`),
    stdio: "pipe",
  });
}

saveCaches(["command"], ["sparkplug"], "warm-up.yaml");
saveCaches(["features", "yaml"], ["sparkplug"], "warm-up-features.tpl");
// With an argument that may be a path, the launcher saves the command's larger cache.
saveCaches(["command"], ["sparkplug", "lazy"], "warm-up.yaml", "scripts/build/warm-up.yaml");

if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "scripts/build/tsconfig.json"], {
    stdio: "inherit",
  });
  for (const path of PUBLIC_TYPES) cpSync(`dist/types/src/${path}`, `dist/public/src/${path}`, { recursive: true });
  rmSync("dist/types", { recursive: true });
  renameSync("dist/public", "dist/types");
}
