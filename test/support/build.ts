import { spawnSync } from "node:child_process";

/** Builds the command once for the tests that run it. A failed build leaves none, so only those tests fail. */
export default function build() {
  if (process.env.SKIP_BUILD) return;
  spawnSync(process.execPath, ["node_modules/jiti/lib/jiti-cli.mjs", "scripts/build.ts", "--no-types"], {
    stdio: "inherit",
  });
}
