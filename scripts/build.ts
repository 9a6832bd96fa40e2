// Builds dist/. With --no-types it skips the declarations, which tests of the command do not need.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";
import { thirdPartyNotices } from "./build/notices.ts";

const inlineWasm: Plugin = {
  name: "inline-wasm",
  setup: ({ onLoad }) =>
    onLoad({ filter: /terraform[\\/]wasm\.ts$/ }, () => ({
      contents: `
        export { default as runtime } from "web-tree-sitter/web-tree-sitter.wasm";
        export { default as grammar } from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm";`,
    })),
};

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { manifix: "src/cli/main.ts", index: "src/index.ts", testing: "src/testing/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: ["jiti"],
  loader: { ".wasm": "binary" },
  plugins: [inlineWasm],
  metafile: true,
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
}).catch(() => process.exit(1));
chmodSync("dist/manifix.js", 0o755);
writeFileSync("dist/THIRD-PARTY-NOTICES.md", thirdPartyNotices(Object.keys(metafile.inputs)));

if (!process.argv.includes("--no-types")) {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "scripts/build/tsconfig.json"], {
    stdio: "inherit",
  });
}
