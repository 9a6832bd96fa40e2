import { existsSync, rmSync } from "node:fs";
import { build } from "esbuild";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: [
    { in: "src/cli/main.ts", out: "manifix" },
    { in: "src/index.ts", out: "index" },
    { in: "src/testing/index.ts", out: "testing" },
  ].filter((entry) => existsSync(entry.in)),
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: ["jiti"],
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
}).catch(() => process.exit(1));
