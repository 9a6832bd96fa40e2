import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { project } from "./support/command.ts";
import { ROOT } from "./support/docs.ts";

const CONTRACT = ["index", "cluster", "field", "transform", "migration", "operator", "outline", "queries"];
const PUBLIC = ["index", ...CONTRACT.map((name) => `plugin/${name}`), "testing/index"];

test("the public types are those that were promised", async () => {
  const { root, read } = project();
  const options = ["-p", "scripts/build/tsconfig.json", "--outDir", root, "--removeComments"];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options], { cwd: ROOT });
  const declarations = PUBLIC.map((name) => `// ${name}\n${read(`src/${name}.d.ts`)}`).join("");
  await expect(declarations).toMatchFileSnapshot("__snapshots__/public-types.txt");
});
